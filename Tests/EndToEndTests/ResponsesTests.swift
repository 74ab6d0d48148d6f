import Foundation
import TenonJSON
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(3))) struct ResponsesTests {
    static let tide: JSON = [
        "type": "function", "name": "tide", "description": "Get the time of high water.",
        "parameters": ServeTests.tide["function"]?["parameters"],
    ]
    static let question: JSON = "When is high water at Oban?"

    func respond(_ served: Served, _ members: JSON.Object) async throws -> Served.Reply {
        let body = [("model", "mock"), ("input", Self.question)] + members.map { ($0, $1) }
        return try await served.post("/v1/responses", .object(JSON.Object(body)))
    }

    @Test func bothRoutesAskTheModelTheSame() async throws {
        let stage = try Stage(says(#"{"port": "Oban"}"#))
        let served = try await Served(stage)
        let schema = Self.tide["parameters"]
        _ = try await served.complete(
            "mock",
            [
                "messages": [["role": "system", "content": "Be brief."], ["role": "user", "content": Self.question]],
                "tools": [ServeTests.tide], "max_tokens": 9, "reasoning_effort": "low",
                "response_format": ["type": "json_schema", "json_schema": ["name": "port", "schema": schema]],
            ])
        let reply = try await respond(
            served,
            [
                "instructions": "Be brief.", "tools": [Self.tide, ["type": "web_search"]], "max_output_tokens": 9,
                "reasoning": ["effort": "low", "summary": "auto"], "include": ["reasoning.encrypted_content"],
                "text": ["format": ["type": "json_schema", "name": "port", "schema": schema]],
            ])
        #expect(reply.output.map { $0["content"]?.array?.first?["text"] } == [#"{"port": "Oban"}"#])
        #expect(reply.json["tools"] == [Self.tide] && reply.json["tenon"]?["unused_tools"] == ["web_search"])
        #expect(stage.server.requests.count == 2 && Set(stage.server.requests.map(\.json)).count == 1)
    }

    @Test func aConversationGoesOnFromItemsReferencesOrAnID() async throws {
        let stage = try Stage(calls("tide", #"{"port": "Leith"}"#), calls(), says("At 06:12."))
        let served = try await Served(stage)
        let first = try await respond(served, ["tools": [Self.tide], "instructions": "Only this once."])
        let call = try #require(first.output.first)
        #expect(first.output.count == 1 && call["arguments"]?.string?.contains("Oban") == true)

        let user: JSON = ["role": "user", "content": [["type": "input_text", "text": Self.question]]]
        let result: JSON = ["type": "function_call_output", "call_id": call["call_id"], "output": "06:12"]
        let id = try #require(first.json["id"]?.string)
        let sequels: [JSON.Object] = [
            ["input": [user, call, result]], ["input": [user, ["type": "item_reference", "id": call["id"]], result]],
            ["input": [result], "previous_response_id": .string(id)],
        ]
        for sequel in sequels {
            #expect(try await respond(served, sequel).json["status"] == "completed")
            #expect(stage.messages() == ["When is high water at Oban?", "", "06:12"])
        }
        #expect(Set(stage.server.requests.suffix(3).map(\.json)).count == 1)

        #expect(try await served.send("/v1/responses/\(id)").text == first.text)
        #expect(try await served.send("/v1/responses/\(id)", method: "DELETE").json["deleted"] == true)
        let unstored = try await respond(served, ["store": false]).json["id"] ?? .null
        for lost in [.string(id), unstored] {
            let reply = try await respond(served, ["previous_response_id": lost])
            #expect(reply.status == 400 && reply.json["error"]?["code"] == "previous_response_not_found")
        }
    }

    @Test func aStreamOpensFillsAndClosesEachItem() async throws {
        let words = [delta(["reasoning_content": "Hm."]), delta(["content": "One"]), delta(["content": " moment."])]
        let reply = try await respond(Served(Stage(words + calls())), ["tools": [Self.tide], "stream": true])
        let types = reply.events.compactMap { $0["type"]?.string }
        #expect(
            types.map { $0.dropFirst("response.".count) } == [
                "created", "in_progress", "output_item.added", "content_part.added", "reasoning_text.delta",
                "reasoning_text.done", "content_part.done", "output_item.done", "output_item.added",
                "content_part.added", "output_text.delta", "output_text.delta", "output_text.done", "content_part.done",
                "output_item.done", "output_item.added", "function_call_arguments.delta",
                "function_call_arguments.done", "output_item.done", "completed",
            ])
        #expect(reply.text.matches(of: /event: (\S+)/).map { String($0.1) } == types)
        #expect(reply.events.map { $0["sequence_number"]?.int } == Array(types.indices))
        let items = reply.events.filter { $0["type"] == "response.output_item.done" }.compactMap { $0["item"] }
        #expect(reply.events.last?["response"]?["output"] == .array(items))
        #expect(items.map { $0["content"]?.array?.first?["text"] ?? $0["name"] } == ["Hm.", "One moment.", "tide"])
    }

    @Test func aReplyThatIsCutOffOrFailsSaysSo() async throws {
        let stage = try Stage { request, response in
            let end: JSON = request.number == 0 ? delta([:], finish: "length") : ["error": ["message": "Out of ink."]]
            response.stream([delta(["content": "At"]), end])
        }
        let served = try await Served(stage)
        let cut = try await respond(served, [:]).json
        #expect(cut["status"] == "incomplete" && cut["incomplete_details"] == ["reason": "max_output_tokens"])
        let last = try await respond(served, ["stream": true]).events.suffix(2)
        #expect(last.map { $0["type"] } == ["error", "response.failed"])
        #expect(last.last?["response"]?["error"]?["message"]?.string?.contains("Out of ink") == true)
    }

    @Test func anAgentAnswersHereToo() async throws {
        let served = try await Served(Stage(calculates("6*7"), says("It is 42.")), "--plugin", "calculator")
        let response = try await respond(served, ["model": "agent", "stream": true]).events.last?["response"]
        #expect(response?["output"]?.array?.last?["content"]?.array?.first?["text"] == "It is 42.")
        #expect(response?["tenon"]?["calls"]?.array?.map { $0["output"] } == ["42"])
    }

    @Test func whatCannotBeHonouredIsRefusedByName() async throws {
        let served = try await Served(Stage(says("Hi.")))
        let faults: JSON.Object = [
            "background": true, "conversation": "c", "include": ["message.output_text.logprobs"],
            "input": [["type": "computer_call"]], "tool_choice": ["type": "web_search"], "text": ["verbosity": "low"],
        ]
        for (name, value) in faults {
            let reply = try await respond(served, [name: value])
            #expect(reply.status == 400 && reply.json["error"]?["param"]?.string?.hasPrefix(name) == true, "\(name)")
        }
    }
}
