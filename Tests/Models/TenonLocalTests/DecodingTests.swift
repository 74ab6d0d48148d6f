import TenonEngine
import TenonSession
import Testing

@testable import TenonLocal

struct DecodingTests {
    private static let passage = "Sphinx of black quartz, judge my vow; how quickly daft jumping zebras vex."

    @Test func forcedTextCostsNoPassesAndNarrowMasksNoFullLogits() async throws {
        let engine = try ScriptedEngine("hermes") { _ in #"{"name": "Ada", "age": 36}"# }
        let response = try await LanguageModelSession(model: engine.model())
            .respond(to: "Who?", generating: Person.self, includeSchemaInPrompt: false)
        #expect(response.content == Person(name: "Ada", age: 36))
        let usage = response.usage
        let record = engine.record
        #expect(usage[MetadataKey.forcedTokens] >= 6 && usage[MetadataKey.forwardPasses] == record.passes.count)
        #expect(record.passes.count <= usage.output.totalTokenCount - usage[MetadataKey.forcedTokens])
        #expect(record.queries.contains { $0.candidates?.count ?? .max < 20 })
        #expect(engine.vocabulary.text(of: record.lastContext).contains(#"{"name": "Ada", "age": 36"#))
    }

    @Test func copiedTextIsDraftedAndAWrongDraftChangesNothing() async throws {
        let answer = Self.passage.replacing("daft", with: "dull")
        let engine = try ScriptedEngine("hermes") { _ in answer }
        let response = try await LanguageModelSession(model: engine.model()).respond(to: "Repeat: \(Self.passage)")
        #expect(response.content == answer)
        #expect(response.usage[MetadataKey.draftedTokens] > 30 && engine.record.passes.count < answer.count / 2)
    }

    @Test func anEngineThatCannotCutBackGivesTheSameAnswersByRecomputing() async throws {
        let answer = Self.passage.replacing("daft", with: "dull")
        let engine = try ScriptedEngine("hermes") { $0.contains("HIGH") ? answer : Tide.block }
        engine.canCutBack = false
        let model = try engine.model()
        for _ in 1...2 {
            let session = LanguageModelSession(model: model, tools: [Tide()])
            #expect(try await session.respond(to: Self.passage).content == answer)
            #expect(session.rounds == [[.tide("Oban")]])
        }
    }

    @Test func aCharacterSplitAcrossTokensIsStreamedWhole() async throws {
        let session = LanguageModelSession(model: try ScriptedEngine("hermes") { _ in "🌊é🌊" }.model())
        var snapshots: [String] = []
        for try await snapshot in session.streamResponse(to: "Draw.") { snapshots.append(snapshot.content) }
        #expect(snapshots.last == "🌊é🌊" && snapshots.allSatisfy("🌊é🌊".hasPrefix))
    }

    @Test func aNumberEndsWhenTheModelEndsItsTurn() async throws {
        let session = LanguageModelSession(model: try ScriptedEngine("hermes") { _ in "120" }.model())
        #expect(try await session.respond(to: "How many?", generating: Int.self).content == 120)
    }

    @Test func aSeedRepeatsItsDraws() async throws {
        let model = try ScriptedEngine("hermes") { _ in Self.passage }.model()
        func draw(seed: UInt64) async throws -> String {
            let options = GenerationOptions(
                samplingMode: .random(top: 200, seed: seed), temperature: 50, maximumResponseTokens: 20)
            return try await LanguageModelSession(model: model).respond(to: "Go.", options: options).content
        }
        #expect(try await draw(seed: 1) == draw(seed: 1))
        #expect(try await draw(seed: 1) != draw(seed: 2))
    }

    @Test func draftsChangeNoDraw() async throws {
        func draws(costOfExtraToken: Double) async throws -> (texts: [String], drafted: Int) {
            let engine = try ScriptedEngine("hermes") { _ in Self.passage }
            engine.costOfExtraToken = costOfExtraToken
            let model = try engine.model()
            var result: (texts: [String], drafted: Int) = ([], 0)
            for seed: UInt64 in 1...8 {
                let options = GenerationOptions(
                    samplingMode: .random(top: 200, seed: seed), temperature: 3, maximumResponseTokens: 80)
                let response = try await LanguageModelSession(model: model).respond(to: Self.passage, options: options)
                result.texts.append(response.content)
                result.drafted += response.usage[MetadataKey.draftedTokens]
            }
            return result
        }
        let (eager, plain) = try await (draws(costOfExtraToken: 0.01), draws(costOfExtraToken: 2))
        #expect(eager.texts == plain.texts && Set(plain.texts).count > 1)
        #expect(eager.drafted > 0 && plain.drafted == 0)
    }

    @Test func aLongPromptIsReadInPartsAndOneTooLongIsRefusedWithItsNumbers() async throws {
        let engine = try ScriptedEngine("hermes") { _ in "Read." }
        engine.contextLength = 2000
        let session = LanguageModelSession(model: try engine.model())
        #expect(try await session.respond(to: String(repeating: "x", count: 1500)).content == "Read.")
        do {
            _ = try await session.respond(to: String(repeating: "y", count: 1500))
            Issue.record("The prompt was accepted.")
        } catch LanguageModelError.contextSizeExceeded(let details) {
            #expect(details.contextSize == 2000 && details.tokenCount > 3000)
        }
    }

    @Test func anAnswerStopsAtTheEndOfTheContext() async throws {
        let engine = try ScriptedEngine("hermes") { _ in String(repeating: "ab", count: 200) }
        engine.contextLength = 100
        let response = try await LanguageModelSession(model: engine.model()).respond(to: "Go.")
        #expect(response.stop == .length && response.usage.totalTokenCount == 100)
    }

    @Test func aTraceHoldsThePromptTheOutputAndTheTimeToTheFirstToken() async throws {
        let session = LanguageModelSession(model: try ScriptedEngine("hermes") { _ in "Hello." }.model())
        let trace = Trace()
        session.trace = trace
        _ = try await session.respond(to: "Hi")
        for part in [#"<|im_start|>user\nHi<|im_end|>"#, #""raw_output": "Hello.<|"#, "time_to_first_token"] {
            #expect(trace.jsonString.contains(part))
        }
    }
}
