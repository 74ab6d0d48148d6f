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

    /// The last two lack the opening tag, which their template wrote.
    @Test(arguments: [
        ["<think>Hm.</think>\n\nSix."], ["<th", "ink>H", "m.</thi", "nk>", "\nSix."], ["Hm.</think>\n\nSix."],
        ["H", "m.</", "think>", "\n", "Six."],
    ])
    func aThoughtInTheContentIsNoAnswer(pieces: [String]) async throws {
        let server = try LoopbackServer(
            replies: pieces.map { delta(["content": .string($0)]) } + [delta([:], finish: "stop")])
        let session = LanguageModelSession(model: server.model)
        #expect(try await session.respond(to: "When?").content == "Six.")
        #expect(session.transcript.contains { if case .reasoning = $0 { $0.text == "Hm." } else { false } })
    }

    /// A server that streams `text` in pieces of a size, and then says "Noon.".
    func server(writing text: String, inPiecesOf size: Int) throws -> LoopbackServer {
        let pieces = stride(from: 0, to: text.count, by: size).map { String(text.dropFirst($0).prefix(size)) }
        return try LoopbackServer(
            replies: pieces.map { delta(["content": .string($0)]) } + [delta([:], finish: "stop")], says("Noon."))
    }

    @Test(
        arguments: [
            (#"{"name": "tide", "arguments": {"port": "Oban"}}"#, ["Oban"]),
            ("```json\n[{\"name\": \"tide\", \"parameters\": {\"port\": \"Oban\"}}]\n```", ["Oban"]),
            (
                #"I will look. <tool_call>{"name": "tide", "arguments": {"port": "}</tool_call>"}}</tool_call>"#,
                ["}</tool_call>"]
            ),
            (
                #"[TOOL_CALLS][{"name": "tide", "arguments": {"port": "A"}}, {"name": "tide", "arguments": {"port": "B"}}]"#,
                ["A", "B"]
            ),
            // These cannot be read, so they go back to the model.
            ("<tool_call>\n<function=tide>\n<parameter=port>\nOban\n</parameter>\n</function>\n</tool_call>", []),
            (#"<tool_call>{"name": "tide", "arguments": {"port": Oban}}</tool_call>"#, []),
        ], [1, 1000])
    func aCallInTheContentIsNoAnswer(reply: (text: String, ports: [String]), size: Int) async throws {
        let (server, tide) = (try server(writing: reply.text, inPiecesOf: size), Tide())
        let session = LanguageModelSession(model: server.model, tools: [tide])
        var shown: [String] = []
        for try await snapshot in session.streamResponse(to: "When?") { shown.append(snapshot.content) }
        #expect(shown.last == "Noon." && !shown.contains { $0.contains("tide") || $0.contains("<") })
        #expect(tide.ports == reply.ports)
        withExtendedLifetime(server) {}
    }

    @Test(
        arguments: [
            #"{"name": "Ann", "arguments": ["none"]}"#, #"Write {"name": "tide", "arguments": {}} to call it."#,
            "Qwen starts a call with <tool_call>.", "The tag </think> ends a thought.",
            "Use <think> and\n</think>\nas a pair.",
            "So 1 <", "```json\n{}\n```",
        ], [1, 1000])
    func anAnswerThatOnlyLooksLikeMarkupIsKeptWhole(text: String, size: Int) async throws {
        let server = try server(writing: text, inPiecesOf: size)
        let session = LanguageModelSession(model: server.model, tools: [Tide()])
        session.guards.maximumObjections = 0
        #expect(try await session.respond(to: "How?").content == text && server.requests.count == 1)
    }

    struct Camera: Tool {
        @Generable struct Arguments {}
        let description = "Takes a picture."
        func call(arguments: Arguments) throws -> Prompt {
            Attachment(imageURL: try #require(URL(string: "data:image/png;base64,AAAA"))).promptRepresentation
        }
    }

    @Test func aModelThatCannotSeeIsToldOfAToolsImage() async throws {
        let server = try LoopbackServer { request, response in
            guard request.json.text().contains("image_url") else {
                return response.stream(
                    request.number == 0 ? calls(.string(Camera().name), "{}") : says("I cannot see."))
            }
            response.send(status: 400, body: #"{"error": {"message": "image input is not supported"}}"#.utf8)
        }
        let session = LanguageModelSession(model: server.model, tools: [Camera()])
        #expect(try await session.respond(to: "Look.").content == "I cannot see." && server.requests.count == 3)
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
