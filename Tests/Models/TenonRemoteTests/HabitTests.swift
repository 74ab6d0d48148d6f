import Foundation
import TenonJSON
import TenonRemote
import TenonSession
import TestSupport
import Testing

/// What particular servers send, and what they need.
@Suite struct HabitTests {
    struct Ship: Tool {
        @Generable struct Port { let name: String }
        @Generable struct Arguments { let to: Port }
        let description = "Ships."
        func call(arguments: Arguments) -> String { "" }
    }

    @Test(arguments: [["<think>Hm.</think>\n\nSix."], ["<th", "ink>H", "m.</thi", "nk>", "\nSix."]])
    func aThoughtInTheContentIsNoAnswer(pieces: [String]) async throws {
        let server = try LoopbackServer(
            replies: pieces.map { delta(["content": .string($0)]) } + [delta([:], finish: "stop")])
        let session = LanguageModelSession(model: server.model)
        #expect(try await session.respond(to: "When?").content == "Six.")
        #expect(session.transcript.contains { if case .reasoning = $0 { $0.text == "Hm." } else { false } })
    }

    @Test(arguments: [("", "stop"), ("Si", "abort"), ("Si", "error")])
    func anEmptyOrAbortedReplyIsNoAnswer(text: String, reason: String) async throws {
        let server = try LoopbackServer(replies: [delta(["content": .string(text)], finish: .string(reason))])
        await #expect(throws: ChatCompletionsLanguageModel.APIError.self) {
            try await LanguageModelSession(model: server.model).respond(to: "When?")
        }
    }

    @Test func signaturesAndReasoningGoBackWithTheirCall() async throws {
        let call: JSON = [
            "index": 0, "id": "c1", "function": ["name": "tide", "arguments": #"{"port": "Oban"}"#],
            "extra_content": ["seal": "x"],
        ]
        let server = try LoopbackServer(
            replies: [delta(["reasoning_content": "Hm."]), delta(["tool_calls": [call]], finish: "tool_calls")],
            says("Noon."))
        let session = LanguageModelSession(model: server.model, tools: [Tide()])
        for prompt in ["When?", "Sure?"] { try await session.respond(to: prompt) }
        let sent = server.requests.last?.json["messages"]?.array?.first { $0["tool_calls"] != nil }
        #expect(
            sent?["reasoning_content"] == "Hm." && sent?["tool_calls"]?.array?.first?["extra_content"] == ["seal": "x"])
    }

    @Test func aPromptThatTheServerCutIsReported() async throws {
        let server = try LoopbackServer(
            replies: says("Yes.") + [["choices": [], "usage": ["prompt_tokens": 256, "completion_tokens": 2]]])
        let error = await #expect(throws: LanguageModelError.self) {
            try await LanguageModelSession(model: server.model).respond(to: String(repeating: "tide ", count: 900))
        }
        #expect(error?.message.contains("dropped the rest") == true)
    }

    @Test func nestedArgumentsNeedNoReferences() async throws {
        let server = try LoopbackServer(replies: says("No."))
        try await LanguageModelSession(model: server.model, tools: [Ship()]).respond(to: "Go.")
        let schema = server.requests.first?.json["tools"]?.array?.first?["function"]?["parameters"]
        #expect(schema?["properties"]?["to"]?["properties"]?["name"]?["type"] == "string")
    }
}
