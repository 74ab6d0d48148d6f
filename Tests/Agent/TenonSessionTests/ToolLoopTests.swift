import TenonSession
import TenonTesting
import Testing

@Suite(.timeLimit(.minutes(1))) struct ToolLoopTests {
    @Test func callsAToolAndAnswers() async throws {
        let model = ScriptedModel([.call("tide", oban), .answer("At six.")])
        let session = LanguageModelSession(model: model, tools: [Tide()], instructions: "Help sailors.")
        let response = try await session.respond(to: "High water at Oban?")
        #expect(response.content == "At six.")
        #expect(response.stop == .answered)
        #expect(session.transcript.kinds == ["Instructions", "Prompt", "Tool calls", "Tool output", "Response"])
        #expect(model.requests[1].transcript.last?.text == "High water at Oban is at six.")
        #expect(session.usage.output.totalTokenCount == 3)
    }

    @Test func parallelCallsOverlapAndKeepTheirOrder() async throws {
        let gate = Gate()
        let tide = Tide { port in
            if port == "Oban" { await gate.wait() } else { await gate.open() }
            return port
        }
        let model = ScriptedModel([.call("tide", oban) + .call("tide", #"{"port": "Wick"}"#), .answer("Done.")])
        let response = try await LanguageModelSession(model: model, tools: [tide]).respond(to: "Both?")
        #expect(response.transcriptEntries.dropFirst().map(\.text) == ["Oban", "Wick", "Done."])
    }

    @Test func callsThatChangeThingsRunInOrder() async throws {
        let log = Log()
        let tide = Tide(changesState: true) { port in
            if port == "Oban" { try await Task.sleep(for: .milliseconds(30)) }
            log.add(port)
            return port
        }
        let model = ScriptedModel([.call("tide", oban) + .call("tide", #"{"port": "Wick"}"#), .answer("Done.")])
        try await LanguageModelSession(model: model, tools: [tide]).respond(to: "Both?")
        #expect(log.lines == ["Oban", "Wick"])
    }

    @Test(arguments: [
        ("tide", #"{"port": 7}"#, "/port"), ("tide", "{", "not valid JSON"), ("tied", oban, "The tools are: tide"),
    ])
    func aBadCallNeverRunsAndIsExplained(name: String, arguments: String, explanation: String) async throws {
        let model = ScriptedModel([.call(name, arguments), .answer("Sorry.")])
        try await LanguageModelSession(model: model, tools: [Tide { _ in throw Boom() }]).respond(to: "Tide?")
        #expect(model.requests[1].transcript.last?.text.contains(explanation) == true)
    }

    @Test func aToolFailureGoesBackToTheModel() async throws {
        let model = ScriptedModel([.call("tide", oban), .answer("Unknown.")])
        try await LanguageModelSession(model: model, tools: [Tide { _ in throw ToolFailure("No such port.") }]).respond(
            to: "Tide?")
        #expect(model.requests[1].transcript.last?.text == "No such port.")
    }

    @Test func aCutOffCallIsNeitherRunNorStored() async throws {
        let model = ScriptedModel([.call("tide", #"{"port": "Ob"#).cutOff])
        let session = LanguageModelSession(model: model, tools: [Tide { _ in throw Boom() }])
        #expect(try await session.respond(to: "Tide?").stop == .length)
        #expect(session.transcript.history.kinds == ["Prompt", "Response"])
    }

    @Test func anOversizedOutputIsShortenedForTheModelAlone() async throws {
        let model = ScriptedModel { request in
            guard case .toolOutput(let output) = request.transcript.last else { return .call("tide", oban) }
            guard output.description.count < 1500 else {
                throw LanguageModelError.contextSizeExceeded(
                    .init(contextSize: 1, tokenCount: 2, debugDescription: "Full."))
            }
            return .answer(output.description)
        }
        let session = LanguageModelSession(model: model, tools: [Tide { _ in String(repeating: "x", count: 60_000) }])
        #expect(try await session.respond(to: "Tide?").content.contains("[… 59000 characters left out …]"))
        #expect(session.transcript[3].text.count == 60_000)
    }

    @Test func twoToolsWithOneNameAreRefused() async throws {
        let session = LanguageModelSession(model: ScriptedModel([]), tools: [Tide(), Tide()])
        let error = await #expect(throws: TenonError.self) { try await session.respond(to: "Hi") }
        #expect(error?.code == .duplicateTool)
    }

    @Test func anUndeclaredCapabilityIsRefused() async throws {
        var model = ScriptedModel([])
        model.capabilities = LanguageModelCapabilities([])
        let session = LanguageModelSession(model: model, tools: [Tide()])
        let error = await #expect(throws: LanguageModelError.self) { try await session.respond(to: "Hi") }
        #expect(error?.debugDescription.contains("tool calling") == true)
    }
}
