import Foundation
import FoundationNetworking
import TenonJSON
import TenonRemote
import TenonSession
import TestSupport
import Testing

@Suite struct ConversationTests {
    @Generable struct Berth: Equatable { let number: Int }

    @Test func textArrivesWhileTheServerIsStillWriting() async throws {
        let seen = DispatchSemaphore(value: 0)
        let server = try LoopbackServer { _, response in
            response.stream([delta(["content": "High "])], ending: "")
            guard seen.wait(timeout: .now() + 30) == .success else { return }
            for byte in ": ping\r\n\r\ndata:\(delta(["content": "🌊"], finish: "stop"))\r\n\r\n".utf8 {
                response.write([byte])
            }
        }
        var snapshots: [String] = []
        for try await snapshot in LanguageModelSession(model: server.model).streamResponse(to: "Tide?") {
            snapshots.append(snapshot.content)
            seen.signal()
        }
        #expect(snapshots.first == "High ")
        #expect(snapshots.last == "High 🌊")
    }

    final class Stub: URLProtocol {
        override class func canInit(with request: URLRequest) -> Bool { true }
        override func stopLoading() {}

        override func startLoading() {
            let headers = ["Content-Type": "text/event-stream"]
            guard let url = request.url,
                let head = HTTPURLResponse(url: url, statusCode: 200, httpVersion: nil, headerFields: headers)
            else { return }
            client?.urlProtocol(self, didReceive: head, cacheStoragePolicy: .notAllowed)
            for chunk in says("Stubbed.") { client?.urlProtocol(self, didLoad: Data("data: \(chunk.text())\n\n".utf8)) }
            client?.urlProtocolDidFinishLoading(self)
        }
    }

    @Test func anAppsURLProtocolStandsInForTheServer() async throws {
        let server = try LoopbackServer(replies: says("Real."))
        let configuration = URLSessionConfiguration.ephemeral
        configuration.protocolClasses = [Stub.self]
        let model = ChatCompletionsLanguageModel(name: "mock", url: server.url, urlSessionConfiguration: configuration)
        #expect(try await LanguageModelSession(model: model).respond(to: "Hi").content == "Stubbed.")
        #expect(server.requests.isEmpty)
    }

    @Test func aToolRoundIsSentBackWithItsReasoning() async throws {
        let usage: JSON = [
            "choices": [],
            "usage": ["prompt_tokens": 30, "completion_tokens": 7, "prompt_tokens_details": ["cached_tokens": 20]],
        ]
        let server = try LoopbackServer(
            replies: [delta(["reasoning_content": "Look it up."]), delta(["content": "One moment."])] + calls() + [
                usage
            ],
            says("Noon.") + [usage])
        let session = LanguageModelSession(model: server.model, tools: [Tide()], instructions: "Be brief.")
        let response = try await session.respond(
            to: "Oban?", options: .init(samplingMode: .greedy, maximumResponseTokens: 50),
            contextOptions: .init(reasoningLevel: .deep))
        #expect(response.content == "Noon.")
        #expect(response.usage.input == .init(totalTokenCount: 60, cachedTokenCount: 40))
        #expect(response.usage.output.totalTokenCount == 14)
        let body = server.requests[1].json
        let call: JSON = [
            "id": "c1", "type": "function", "function": ["name": "tide", "arguments": #"{"port": "Oban"}"#],
        ]
        let expected: [JSON] = [
            ["role": "system", "content": "Be brief."], ["role": "user", "content": "Oban?"],
            ["role": "assistant", "content": "One moment.", "reasoning_content": "Look it up.", "tool_calls": [call]],
            ["role": "tool", "tool_call_id": "c1", "content": "noon at Oban"],
        ]
        #expect(body["messages"]?.array == expected)
        #expect(
            ["tool_choice", "temperature", "max_tokens", "reasoning_effort"].map { body[$0] } == [
                "auto", 0, 50, "high",
            ])

        try await session.respond(to: "Thanks.")
        #expect(server.requests[2].json.text().ranges(of: "Look it up.").count == 1)
    }

    static let (oban, wick): (JSON, JSON) = (#"{"port":"Oban"}"#, #"{"port":"Wick"}"#)
    static let parallelCalls: [[JSON]] = [
        [
            fragment(index: 0, id: "a", name: "tide", #"{"port":"#), fragment(index: 1, id: "b", name: "tide", ""),
            fragment(index: 1, wick), fragment(index: 0, #""Oban"}"#),
        ],
        [fragment(index: 0, id: "a", name: "tide", oban), fragment(index: 0, id: "b", name: "tide", wick)],
        [fragment(index: 0, id: "a", name: "tide", oban), fragment(index: 1, id: "a", name: "tide", wick)],
        [fragment(name: "tide", oban), fragment(name: "tide", ["port": "Wick"])],
        [fragment(id: "a", #"{"port":"#), fragment(name: "tide", #""Oban"}"#), fragment(id: "b", name: "tide", wick)],
    ]

    @Test(arguments: parallelCalls.indices) func parallelCallsStayApart(variant: Int) async throws {
        let server = try LoopbackServer(replies: Self.parallelCalls[variant], says("Done."))
        let tide = Tide()
        try await LanguageModelSession(model: server.model, tools: [tide]).respond(to: "Both?")
        #expect(tide.ports == ["Oban", "Wick"])
        #expect(Set(server.requests[1].json["messages"]?.array?.compactMap { $0["tool_call_id"] } ?? []).count == 2)
    }

    @Test(arguments: [false, true]) func illegalNamesMapBothWaysInAnyOrder(reversed: Bool) async throws {
        let tools = [Tide(name: "chart.get"), Tide(name: "chart_get"), Tide(name: String(repeating: "x", count: 90))]
        let server = try LoopbackServer(replies: calls("chart_get_2"), says("Done."))
        try await LanguageModelSession(model: server.model, tools: reversed ? tools.reversed() : tools).respond(
            to: "Go.")
        let names = server.requests[0].json["tools"]?.array?.compactMap { $0["function"]?["name"]?.string }
        #expect(names?.sorted() == ["chart_get", "chart_get_2", String(repeating: "x", count: 64)])
        #expect(tools.map(\.ports) == [["Oban"], [], []])
    }

    @Test func disallowedModeHoldsWhenTheServerCallsAnyway() async throws {
        let server = try LoopbackServer(replies: calls(), says("No tools."))
        let tide = Tide()
        let session = LanguageModelSession(model: server.model, tools: [tide])
        #expect(
            try await session.respond(to: "Use tide.", options: .init(toolCallingMode: .disallowed)).content
                == "No tools.")
        #expect(tide.ports.isEmpty)
        #expect(server.requests[0].json["tools"] == nil)
    }

    @Test func requiredModeHoldsWhenTheServerOnlyTalks() async throws {
        let server = try LoopbackServer(replies: says("Good morning."))
        await #expect(throws: LoopGuards.Trip(reason: .consecutiveFailures)) {
            try await LanguageModelSession(model: server.model, tools: [Tide()]).respond(
                to: "Hi.", options: .init(toolCallingMode: .required))
        }
        #expect(server.requests[0].json["tool_choice"] == "required")
    }

    @Test func invalidArgumentsGoBackToTheModel() async throws {
        let (server, tide) = (
            try LoopbackServer(replies: calls("tide", #"{"port": 7}"#), calls(), says("Noon.")), Tide()
        )
        try await LanguageModelSession(model: server.model, tools: [tide]).respond(to: "Oban?")
        #expect(tide.ports == ["Oban"])
        #expect(server.requests[1].json["messages"]?.array?.last?["content"]?.string?.hasPrefix("Error: ") == true)
    }

    @Test func aCallCutOffByTheLimitDoesNotRun() async throws {
        let server = try LoopbackServer(replies: [
            fragment(id: "a", name: "tide", #"{"port":"Ob"#), delta([:], finish: "length"),
        ])
        let tide = Tide()
        #expect(try await LanguageModelSession(model: server.model, tools: [tide]).respond(to: "Oban?").stop == .length)
        #expect(tide.ports.isEmpty)
    }

    @Test func aSchemaIsEnforcedOnceTheModelStopsCalling() async throws {
        let server = try LoopbackServer(replies: calls(), says("Berth seven."), says(#"{"number": 7}"#))
        let response = try await LanguageModelSession(model: server.model, tools: [Tide()]).respond(
            to: "Berth?", generating: Berth.self)
        #expect(response.content == Berth(number: 7))
        #expect(server.requests.map { $0.json["response_format"]?["json_schema"]?["strict"] } == [nil, nil, true])
    }

    @Test func anAnswerThatBreaksItsSchemaIsRefused() async throws {
        let server = try LoopbackServer(replies: says(#"{"number": "seven"}"#))
        await #expect(throws: GeneratedContent.ParsingError.self) {
            try await LanguageModelSession(model: server.model).respond(to: "Berth?", generating: Berth.self)
        }
    }

    @Test func anImageIsSentInlineAndAnotherFileIsNot() async throws {
        let folder = try ScratchFolder()
        let server = try LoopbackServer(replies: says("A chart."))
        let session = LanguageModelSession(model: server.model)
        try await session.respond(to: Attachment(imageURL: try folder.write("GIF89a", to: "chart")))
        let parts = server.requests[0].json["messages"]?.array?.last?["content"]?.array
        #expect(parts?.last?["image_url"] == ["url": "data:image/gif;base64,R0lGODlh"])
        await #expect(throws: TenonError.self) {
            try await session.respond(to: Attachment(imageURL: try folder.write("private", to: "a.png")))
        }
        #expect(server.requests.count == 1)
    }

    @Test func aServerThatDoesNotStreamIsUnderstood() async throws {
        let whole: JSON = ["choices": [["message": ["content": "Whole."], "finish_reason": "stop"]]]
        let server = try LoopbackServer { _, response in response.send(body: whole.text(.indented(2)).utf8) }
        #expect(try await LanguageModelSession(model: server.model).respond(to: "Hi.").content == "Whole.")
    }

    @Test(arguments: [
        ("", "/v1/chat/completions"), ("/v1/", "/v1/chat/completions"),
        ("/v1beta/openai", "/v1beta/openai/chat/completions"),
        ("/api/chat/completions?version=2", "/api/chat/completions?version=2"),
    ])
    func theRouteIsCompleted(given: String, route: String) async throws {
        let server = try LoopbackServer(replies: says("Hi."))
        let model = ChatCompletionsLanguageModel(name: "mock", url: try #require(URL(string: "\(server.url)\(given)")))
        try await LanguageModelSession(model: model).respond(to: "Hi.")
        #expect(server.requests.map(\.path) == [route])
    }
}
