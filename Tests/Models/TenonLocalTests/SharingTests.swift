import Foundation
import TenonSession
import TenonSupport
import Testing

@testable import TenonLocal

struct SharingTests {
    private static let rules = String(repeating: "Be brief. ", count: 20)

    /// Answers with forty of the prompt's last capital letter, so that a mix-up between sessions shows.
    private func engine() throws -> ScriptedEngine {
        try ScriptedEngine("hermes") { String(repeating: $0.last(where: \.isUppercase) ?? "?", count: 40) }
    }

    private func ask(_ model: LocalLanguageModel, _ letter: Character, instructions: String = rules) async throws
        -> LanguageModelSession.Usage
    {
        let response = try await LanguageModelSession(model: model, instructions: instructions).respond(
            to: "\(letter)?")
        #expect(response.content == String(repeating: letter, count: 40))
        return response.usage
    }

    @Test func aLaterTurnReadsOnlyWhatIsNew() async throws {
        let session = LanguageModelSession(model: try engine().model(), instructions: Self.rules)
        let first = try await session.respond(to: "A?").usage
        let second = try await session.respond(to: "B?").usage
        #expect(first.input.cachedTokenCount == 0)
        #expect(second.input.cachedTokenCount >= first.totalTokenCount - 1)
    }

    @Test func severalPrefixesAreKept() async throws {
        let model = try engine().model()
        let other = String(repeating: "Say more. ", count: 20)
        for instructions in [Self.rules, other] { _ = try await ask(model, "A", instructions: instructions) }
        for instructions in [Self.rules, other] {
            #expect(try await ask(model, "B", instructions: instructions).input.cachedTokenCount > 200)
        }
    }

    @Test func ownersShareWholeInstructionsAndNothingElse() async throws {
        let engine = try engine()
        let model = try engine.model()
        func tokensRead(by owner: String, _ instructions: String, _ prompt: String) async throws -> Int {
            let before = engine.record.tokensRead
            let session = LanguageModelSession(model: model, instructions: instructions)
            let usage = try await PromptOwner.$current.withValue(owner) {
                try await session.respond(to: prompt, options: .init(maximumResponseTokens: 1)).usage
            }
            #expect(usage.input.cachedTokenCount == 0)
            return engine.record.tokensRead - before
        }
        let whole = try await tokensRead(by: "a", Self.rules + "pin 1234", "pin 1234 A")
        let right = try await tokensRead(by: "b", Self.rules + "pin 1234", "pin 1234 A")
        #expect(try await tokensRead(by: "c", Self.rules + "pin 1234", "pin 9999 A") == right && right < whole - 200)
        let nearly = try await tokensRead(by: "d", Self.rules + "pin 12", "A")
        #expect(try await tokensRead(by: "e", Self.rules + "pin 99", "A") == nearly && nearly > 200)
    }

    @Test func aContextGrowsToTheModelsLimitWithinAShareOfMemory() async throws {
        var configuration = LocalLanguageModel.Configuration()
        func capacity(memory: Int) -> Int {
            configuration.capacity(contextLength: 65_536, bytesPerToken: 1 << 16, memory: memory << 30)
        }
        #expect([1, 8, 64].map(capacity) == [8192, 32_768, 131_072])
        configuration.contextSize = 65_536
        #expect(capacity(memory: 1) == 131_072)

        let engine = try engine()
        engine.contextLength = 20_000
        let usage = try await ask(engine.model(), "A", instructions: String(repeating: "Be brief. ", count: 1000))
        #expect(usage.input.totalTokenCount > 10_000)
    }

    @Test func anIdleSessionIsEvictedAndComputedAgain() async throws {
        let engine = try engine()
        let model = try engine.model { $0.memoryLimit = 400 }
        #expect(model.contextSize == 400)
        _ = try await ask(model, "A")
        _ = try await ask(model, "B", instructions: String(repeating: "Say more. ", count: 20))
        #expect(try await ask(model, "C").input.cachedTokenCount < 20)
        #expect(engine.record.mostTokensHeld <= 400)
    }

    @Test(arguments: [nil, 700, 1100])
    func concurrentSessionsSharePassesWithinTheMemoryLimit(limit: Int?) async throws {
        let engine = try engine()
        let model = try engine.model { $0.memoryLimit = limit }
        engine.gate.enter()
        try await withThrowingTaskGroup { group in
            for letter in "ACDEFGHIJKLM" { group.addTask { try await ask(model, letter) } }
            try await Task.sleep(for: .milliseconds(300))
            engine.gate.leave()
            try await group.waitForAll()
        }
        #expect(engine.record.mostTokensHeld <= limit ?? .max)
        #expect(engine.record.passes.allSatisfy { $0.count <= 8 })
        if limit == nil { #expect(engine.record.passes.contains { $0.count > 1 }) }
    }

    @Test func overloadIsRateLimitedAndTheRestAreServed() async throws {
        let engine = try engine()
        let model = try engine.model { ($0.maximumConcurrentRequests, $0.maximumQueueLength) = (1, 1) }
        engine.gate.enter()
        try await withThrowingTaskGroup { group in
            for letter in "ACD" { group.addTask { try await ask(model, letter) } }
            let first = await group.nextResult()
            engine.gate.leave()
            guard case .failure(LanguageModelError.rateLimited) = first else { throw CancellationError() }
            try await group.waitForAll()
        }
    }

    @Test func aCancelledRequestReturnsAtOnceAndLeavesTheModelUsable() async throws {
        let engine = try engine()
        let model = try engine.model()
        engine.gate.enter()
        let request = Task { try await ask(model, "A") }
        try await Task.sleep(for: .milliseconds(50))
        request.cancel()
        await #expect(throws: CancellationError.self) { try await request.value }
        engine.gate.leave()
        _ = try await ask(model, "C")
    }

    @Test func prewarmingReadsTheInstructionsAndTheCountIsExact() async throws {
        let engine = try engine()
        let model = try engine.model()
        let session = LanguageModelSession(model: model, tools: [Tide()], instructions: Self.rules)
        session.prewarm()
        while engine.record.passes.isEmpty { try await Task.sleep(for: .milliseconds(10)) }
        let usage = try await session.respond(to: "A?").usage
        #expect(usage.input.totalTokenCount - usage.input.cachedTokenCount < 20)
        #expect(try await model.tokenCount(for: session.transcript.dropLast()) == usage.input.totalTokenCount)
    }

    @Test func anImageIsRefused() async throws {
        let image = Transcript.Segment.attachment(
            .init(content: .image(.init(url: URL(filePath: "/a.png"))), label: nil))
        let transcript = Transcript(entries: [.prompt(.init(segments: [image]))])
        let session = LanguageModelSession(model: try engine().model(), transcript: transcript)
        let error = await #expect(throws: LanguageModelError.self) { _ = try await session.respond(to: "What is it?") }
        #expect(error?.debugDescription.contains("images") == true)
    }

    @Test func aBadBoundAndAMissingModelAreNamed() async throws {
        var configuration = LocalLanguageModel.Configuration(model: "nobody/nothing")
        configuration.downloadsModel = false
        let absent = LocalLanguageModel(configuration: configuration)
        #expect(!absent.isDownloaded && absent.languages.isEmpty)
        #expect(
            await #expect(throws: TenonError.self) { try await absent.load() }?.message.contains("tenon pull") == true)
        configuration.maximumConcurrentRequests = 0
        let error = await #expect(throws: TenonError.self) {
            try await LocalLanguageModel(configuration: configuration).load()
        }
        #expect(error?.message.contains("maximumConcurrentRequests") == true)
    }
}
