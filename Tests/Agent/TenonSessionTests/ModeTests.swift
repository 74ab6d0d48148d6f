import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct ModeTests {
    let required = GenerationOptions(toolCallingMode: .required)

    @Test func disallowedHoldsAgainstAModelThatIgnoresIt() async throws {
        let model = ScriptedModel([.call("tide", oban), .answer("I cannot.")])
        let session = LanguageModelSession(model: model, tools: [Tide { _ in throw Boom() }])
        let response = try await session.respond(to: "Use tide now", options: .init(toolCallingMode: .disallowed))
        #expect(response.transcriptEntries.kinds == ["Response"])
        #expect(model.requests.allSatisfy { $0.enabledToolDefinitions.isEmpty })
    }

    @Test func requiredHoldsAndEndsThroughTheFinalAnswer() async throws {
        let model = ScriptedModel([
            .answer("Good morning."), .call("tide", oban), .call("final_answer", #"{"answer": "Six."}"#),
        ])
        let session = LanguageModelSession(model: model, tools: [Tide(), FinalAnswerTool()])
        #expect(try await session.respond(to: "Good morning", options: required).content == "Six.")
        #expect(
            model.requests.map { $0.enabledToolDefinitions.map(\.name) } == [
                ["tide"], ["tide"], ["tide", "final_answer"],
            ])
        #expect(session.transcript.history.kinds == ["Prompt", "Tool calls", "Tool output", "Response"])
    }

    @Test func requiredAppliesToEveryRequestUntilAHookChangesIt() async throws {
        let model = ScriptedModel([.call("tide", oban), .call("tide", #"{"port": "Wick"}"#), .answer("Done.")])
        let profile = Live { phase in
            Profile { Tide() }.toolCallingMode(phase < 2 ? .required : .allowed).onToolOutput { advancePhase() }
        }
        try await session(model, profile).respond(to: "Tides?")
        #expect(model.requests.map(\.mode) == [.required, .required, .allowed])
    }

    @Test func aNamedToolIsTheOnlyOneOnOffer() async throws {
        let model = ScriptedModel([
            .call("other", oban), .call("tide", oban), .call("final_answer", #"{"answer": "Six."}"#),
        ])
        let session = LanguageModelSession(
            model: model, tools: [Tide(), Tide(name: "other") { _ in throw Boom() }, FinalAnswerTool()])
        #expect(
            try await session.respond(to: "Hi", options: .init(toolCallingMode: .requiring("tide"))).content == "Six.")
        #expect(model.requests[0].enabledToolDefinitions.map(\.name) == ["tide"])
    }

    @Test func requiredWithNoToolsThrows() async throws {
        let session = LanguageModelSession(model: ScriptedModel([]))
        let error = await #expect(throws: LanguageModelError.self) {
            try await session.respond(to: "Hi", options: required)
        }
        guard case .unsupportedGenerationGuide = error else { throw Boom() }
        #expect(session.transcript.isEmpty)
    }

    @Test func aStructuredAnswerComesThroughTheFinalAnswer() async throws {
        let model = ScriptedModel([.call("tide", oban), .call("final_answer", #"{"answer": {"port": "Wick"}}"#)])
        let session = LanguageModelSession(model: model, tools: [Tide(), FinalAnswerTool()])
        #expect(
            try await session.respond(to: "Next?", generating: Tide.Arguments.self, options: required).content.port
                == "Wick")
    }
}
