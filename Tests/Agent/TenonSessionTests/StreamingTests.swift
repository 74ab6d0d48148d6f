import Observation
import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct StreamingTests {
    @Generable struct Trip {
        let city: String
        @Guide(.range(1...9)) let nights: Int
    }

    @Test func snapshotsGrowAndTheWholeCanStillBeCollected() async throws {
        let stream = LanguageModelSession(model: ScriptedModel([.answer("One two three")])).streamResponse(to: "Count")
        var seen: [String] = []
        for try await snapshot in stream { seen.append(snapshot.content) }
        #expect(seen == ["One", "One two", "One two three"])
        #expect(try await stream.collect().content == "One two three")
    }

    @Test func aStructureStreamsAsPartialValuesAfterACall() async throws {
        let model = ScriptedModel([.call("tide", oban), .answer(#"{"city": "New York", "nights": 3}"#)])
        var seen: [String] = []
        for try await snapshot in LanguageModelSession(model: model, tools: [Tide()]).streamResponse(
            to: "Plan", generating: Trip.self)
        {
            seen.append("\(snapshot.content.city ?? "-") \(snapshot.content.nights ?? 0)")
        }
        #expect(seen == ["- 0", "New 0", "New York 0", "New York 3"])
    }

    @Test(arguments: [ScriptedModel.Reply.answer(#"{"city": "Oslo", "nights": 30}"#), .answer(#"{"city": "Os"#).cutOff])
    func aBrokenStructureIsAnError(reply: ScriptedModel.Reply) async throws {
        let session = LanguageModelSession(model: ScriptedModel([reply]))
        await #expect(throws: GeneratedContent.ParsingError.self) {
            try await session.respond(to: "Plan", generating: Trip.self)
        }
        #expect(session.transcript.isEmpty)
    }

    @Test func observersHearOfATurn() async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer("Hi")]))
        let log = Log()
        withObservationTracking {
            _ = session.isResponding
        } onChange: {
            log.add("responding")
        }
        withObservationTracking {
            _ = session.transcript
        } onChange: {
            log.add("transcript")
        }
        try await session.respond(to: "Hi")
        #expect(log.lines == ["responding", "transcript"])
    }

    @Test func aRefusalExplainsItself() async throws {
        #expect(try await LanguageModelError.Refusal(debugDescription: "Not that.").explanation.content == "Not that.")
    }

    /// Says a word, and then nothing more.
    struct Stalling: LanguageModel {
        struct Executor: LanguageModelExecutor {
            init(configuration: Int) {}

            func respond(
                to request: LanguageModelExecutorGenerationRequest, model: Stalling,
                streamingInto channel: LanguageModelExecutorGenerationChannel
            ) async throws {
                await channel.send(.response(action: .appendText("One", tokenCount: 1)))
                try await Task.sleep(for: .seconds(600))
            }
        }

        let capabilities = LanguageModelCapabilities([])
        let executorConfiguration = 0
    }

    @Test func leavingAStreamKeepsTheAnswerSoFar() async throws {
        let session = LanguageModelSession(model: Stalling())
        for try await _ in session.streamResponse(to: "Count") { break }
        while session.isResponding { try await Task.sleep(for: .milliseconds(5)) }
        #expect(session.transcript.map(\.text) == ["Count", "One"])
    }
}
