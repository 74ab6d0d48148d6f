import Foundation
import ModelTestSupport
import TenonJSON
import TestSupport
import Testing

/// The shapes of request that real clients send.
@Suite(.timeLimit(.minutes(3))) struct ServedRequestTests {
    static let user: JSON = ["role": "user", "content": "Note it."]
    static let draft: JSON = ["role": "assistant", "content": "A first draft."]

    static func use(_ arguments: JSON, id: JSON? = "c1") -> JSON {
        ["role": "assistant", "tool_calls": [["id": id, "function": ["name": "note", "arguments": arguments]]]]
    }

    static func result(id: JSON? = "c1") -> JSON { ["role": "tool", "tool_call_id": id, "content": "Noted."] }

    @Test func aValueThatTurnsAFeatureOffIsPassedOnOnlyWhereAServerMayHaveItOn() async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(stage)
        let neutral: JSON.Object = [
            "top_p": 1, "top_k": -1, "min_p": 0, "repetition_penalty": JSON(1.0), "repeat_penalty": 1, "seed": -1,
            "presence_penalty": 0, "frequency_penalty": 0, "max_tokens": -1, "stop": "", "tools": [], "functions": [],
            "logit_bias": [:], "typical_p": 1, "mirostat": 0, "n": 1, "store": true, "chat_template_kwargs": [:],
        ]
        #expect(try await [served.complete("mock").status, served.complete("mock", neutral).status] == [200, 200])
        var expected = try #require(stage.server.requests.first?.json.object)
        (expected["top_p"], expected["min_p"], expected["top_k"]) = (1, 0, 0)
        #expect(stage.server.requests.last?.json == .object(expected))
    }

    @Test(arguments: ["mock", "agent"]) func samplingAndThinkingReachAnEndpoint(model: String) async throws {
        let stage = try Stage(says("Hi."))
        let settings: JSON.Object = [
            "temperature": JSON(0.7), "top_p": JSON(0.8), "top_k": 20, "min_p": JSON(0.05), "seed": 4,
            "presence_penalty": JSON(1.5), "frequency_penalty": -1, "repetition_penalty": JSON(1.1),
            "chat_template_kwargs": ["enable_thinking": false],
        ]
        #expect(try await Served(stage).complete(model, settings).status == 200)
        for (name, value) in settings { #expect(stage.server.requests.last?.json[name] == value, "\(name)") }
    }

    @Test(arguments: ["mock", "agent"]) func aConversationMayEndWithAnyRole(model: String) async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(stage)
        let system: JSON = ["role": "system", "content": "Sum up."]
        for messages in [[Self.user, Self.draft], [system], [Self.user, Self.draft, system]] {
            #expect(try await served.complete(model, ["messages": .array(messages)]).status == 200)
            #expect(stage.messages().suffix(2).contains { $0 == messages.last?["content"]?.string })
        }
        #expect(stage.messages().last == "Sum up.")
    }

    @Test func aDamagedHistoryReachesTheModelWithEachCallBesideAResult() async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(stage)
        let histories: [[JSON]] = [
            [Self.use(#"{"text": "High wa"#), Self.result()], [Self.use("null"), Self.result()], [Self.use("{}")],
            [Self.result()], [Self.use("{}", id: nil), Self.result(id: nil)],
            [Self.use("{}"), Self.user, Self.result()],
        ]
        for history in histories {
            let reply = try await served.complete("mock", ["messages": .array([Self.user] + history + [Self.user])])
            let sent = stage.server.requests.last?.json["messages"]?.array ?? []
            let calls = sent.flatMap { $0["tool_calls"]?.array ?? [] }
            #expect(reply.status == 200 && !calls.isEmpty, "\(reply.text)")
            #expect(calls.map { $0["id"] } == sent.compactMap { $0["tool_call_id"] })
            #expect(calls.allSatisfy { $0["function"]?["arguments"] == "{}" })
        }
        let halves =
            #"{"model": "mock", "messages": [{"role": "user", "content": "\udf0a \ud83c\udf0a \\ud83c \ud83c"}]}"#
        #expect(try await served.send("/v1/chat/completions", halves).status == 200)
        #expect(stage.messages() == ["\u{FFFD} 🌊 \\ud83c \u{FFFD}"])
    }

    @Test func anAgentAnswersUnlessAClientsToolIsDemanded() async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(stage)
        for choice: JSON in [.null, "auto", "none"] {
            let reply = try await served.complete("agent", ["tools": [ServeTests.tide], "tool_choice": choice])
            #expect(reply.message?["content"] == "Hi." && stage.toolNames(stage.server.requests.count - 1).isEmpty)
        }
        let demand = try await served.complete("agent", ["tools": [ServeTests.tide], "tool_choice": "required"])
        #expect(demand.status == 400 && demand.json["error"]?["param"] == "tool_choice")
    }

    @Test func aModelThatNeverWritesAValidCallIsGivenUpOn() async throws {
        let stage = try Stage(calls("tide", #"{"port": "Leith"}"#))
        let reply = try await Served(stage).complete("mock", ["tools": [ServeTests.tide]])
        #expect(reply.status == 502 && reply.json["error"]?["code"] == "invalid_call")
        #expect(stage.server.requests.count == 3)
    }

    @Test func theRealModelContinuesTextAndNamesItsContext() async throws {
        let model = try await TestModel.small().path
        let served = try await Served([tenonPath, "serve", "--model", model, "--context", "512"])
        func text(_ members: JSON.Object) async throws -> String {
            let body =
                [("model", .string(model)), ("prompt", "1, 2, 3, 4,"), ("max_tokens", 6)] + members.map { ($0, $1) }
            let reply = try await served.post("/v1/completions", .object(JSON.Object(body)))
            let pieces = members["stream"] == nil ? [reply.json] : reply.events
            return pieces.compactMap { $0["choices"]?.array?.first?["text"]?.string }.joined()
        }
        #expect(try await [text([:]), text(["stream": true]), text(["stop": ","])] == [" 5, 6,", " 5, 6,", " 5"])
        #expect(try await text(["repetition_penalty": 10]).count { $0 == "," } < 2)
        #expect(try await served.send("/v1/models/agent").json["context_length"] == 512)

        let long: JSON = [["role": "user", "content": .string(String(repeating: "word ", count: 600))]]
        for name in [model, "agent"] {
            let error = try await served.complete(name, ["messages": long, "stream": true]).json["error"]
            #expect(error?["code"] == "context_length_exceeded")
            for words in ["prompt is too long", "maximum context length is 512 tokens", "--context"] {
                #expect(error?["message"]?.string?.contains(words) == true)
            }
        }
    }

    @Test func onlyAClientsOwnPromptsCountAsCached() async throws {
        let model = try await TestModel.small().path
        let served = try await Served([tenonPath, "serve", "--model", model])
        func cached(key: JSON) async throws -> Int? {
            try await served.complete(model, ["prompt_cache_key": key, "max_tokens": 1])
                .json["usage"]?["prompt_tokens_details"]?["cached_tokens"]?.int
        }
        #expect(
            try await [cached(key: .null), cached(key: .null), cached(key: "a"), cached(key: "b")] == [0, 0, 0, 0])
        #expect(try await served.send("/metrics").text.contains(#"kind="cached"} 0.0"#))
        #expect(try await cached(key: "a") ?? 0 > 10)
    }

    @Test func embeddingsComeAsNumbersOrAsBase64() async throws {
        _ = try await TestModel.embedding()
        let served = try await Served([tenonPath, "serve", "--model", TestModel.small().path, "--unload-after", "0.01"])
        let texts: JSON = ["When does the ferry leave?", "Wann fährt die Fähre ab?", "Knead the dough."]
        let reply = try await served.post("/v1/embeddings", ["model": "minilm", "input": texts])
        let vectors = (reply.json["data"]?.array ?? []).map { $0["embedding"]?.array?.compactMap(\.double) ?? [] }
        try #require(vectors.map(\.count) == [384, 384, 384], "\(reply.text)")
        let cosines = vectors.map { zip($0, vectors[0]).map(*).reduce(0, +) }
        #expect(cosines[1] > 0.7 && cosines[2] < 0.1 && reply.json["usage"]?["prompt_tokens"]?.int ?? 0 > 10)

        let packed = try await served.post(
            "/v1/embeddings", ["model": "minilm", "input": "Knead the dough.", "encoding_format": "base64"])
        let bytes = try #require(Data(base64Encoded: packed.json["data"]?.array?.first?["embedding"]?.string ?? ""))
        let floats = bytes.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
        #expect(zip(floats.map(Double.init), vectors[2]).map(*).reduce(0, +) > 0.999)

        // This model's vocabulary is not OpenAI's, so it must not spell the numbers.
        for (name, value): (String, JSON) in [("dimensions", 64), ("input", [[9906, 1917]]), ("model", "other")] {
            var body: JSON.Object = ["model": "minilm", "input": "Hi"]
            body[name] = value
            #expect(try await served.post("/v1/embeddings", .object(body)).json["error"]?["param"]?.string == name)
        }
    }
}
