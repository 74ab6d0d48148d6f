import Foundation
import ModelTestSupport
import PluginTestSupport
import TenonHTTP
import TenonJSON
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(3))) struct ServeTests {
    @Test func aMadeUpFigureIsFlaggedOnEveryRoute() async throws {
        let stage = try Stage { request, response in
            response.stream(request.number % 2 == 0 ? calculates("1+1") : says("It costs 98765 euros.\n\nEnjoy."))
        }
        let lenient = try await Served(stage, "--plugin", "calculator")
        let answer = try await lenient.complete("agent", ["stop": ["\n\n"]]).message?["content"]?.string
        #expect(answer?.hasPrefix("It costs 98765 euros.\n\n(No prompt or result gives 98765") == true)

        let strict = try await Served(stage, "--plugin", "calculator", "--grounded")
        let client = try Stage(calls("ask_agent", #"{"question": "Cost?"}"#), says("Done."))
        let run = try await client.tenon("run", "Go.", "--mcp", strict.base + "/mcp", "--json")
        #expect(try run.json["calls"]?.array?.first?["error"]?.string?.contains("98765") == true, "\(run.output)")
    }

    @Test func eachRequestIsToldOfTheFilesThatAreThereNow() async throws {
        let stage = try Stage(says("Hello."))
        let served = try await Served(listingFilesOf: stage)
        try stage.folder.write("High water", to: "almanac.txt")
        _ = try await served.complete("agent")
        #expect(stage.messages().first?.contains("almanac.txt") == true)
    }

    @Test func aServedAgentAccountsForItsChanges() async throws {
        let writes = calls("write_file", #"{"path": "a.txt", "content": "hi"}"#)
        let refusing = try Stage(writes, says("Saved."))
        let reply = try await Served(refusing, "--plugin", "files", "--allow-write", ".").complete("agent")
        #expect(reply.message?["content"]?.string?.contains("Saved.\n\n(Change refused: write_file") == true)
        #expect(reply.json["tenon"]?["changes"]?.array?.first?["outcome"] == "refused")

        let failing = try Stage { request, response in
            response.stream(request.number == 0 ? writes : [["error": ["message": "Down."]]])
        }
        let served = try await Served(failing, "--plugin", "files", "--allow-write", ".", "--yes")
        let client = try Stage(calls("ask_agent", #"{"question": "Save."}"#), says("Done."))
        let run = try await client.tenon("run", "Go.", "--mcp", served.base + "/mcp", "--yes", "--json")
        #expect(try run.json["calls"]?.array?.first?["error"]?.string?.contains("write_file") == true, "\(run.output)")
    }

    static let tide: JSON = [
        "type": "function",
        "function": [
            "name": "tide", "description": "Get the time of high water.",
            "parameters": [
                "type": "object", "required": ["port"], "properties": ["port": ["enum": ["Oban", "Wick"]]],
            ],
        ],
    ]

    @Test func theRealModelObeysEveryChoiceOfTools() async throws {
        let model = try await TestModel.small().path
        let served = try await Served([tenonPath, "serve", "--model", model])
        for choice: JSON in ["required", ["type": "function", "function": ["name": "tide"]]] {
            let reply = try await served.complete(
                model, ["tools": [Self.tide], "tool_choice": choice, "temperature": 2])
            let call = try #require(reply.message?["tool_calls"]?.array?.first?["function"], "\(reply.text)")
            #expect(try ["Oban", "Wick"].contains(JSON(parsing: call["arguments"]?.string ?? "")["port"]))
        }
        let plain = try await served.complete(model, ["tools": [Self.tide], "tool_choice": "none", "max_tokens": 4])
        #expect(
            plain.message?["tool_calls"] == nil && plain.json["choices"]?.array?.first?["finish_reason"] == "length")
        let format: JSON = [
            "type": "json_schema", "json_schema": ["name": "port", "schema": Self.tide["function"]?["parameters"]],
        ]
        let shaped = try await served.complete(model, ["response_format": format])
        #expect(try ["Oban", "Wick"].contains(JSON(parsing: shaped.message?["content"]?.string ?? "")["port"]))
    }

    @Test func anInvalidCallNeverReachesTheClient() async throws {
        let stage = try Stage(calls("tide", #"{"port": "Leith"}"#), calls())
        let reply = try await Served(stage).complete("mock", ["tools": [Self.tide], "stream": true])
        #expect(
            !reply.text.contains("Leith") && reply.text.contains("Oban") && reply.text.hasSuffix("data: [DONE]\n\n"))
        #expect(reply.events.last?["choices"]?.array?.first?["finish_reason"] == "tool_calls")
    }

    @Test func anAgentRunsItsWholeLoop() async throws {
        let stage = try Stage(calculates("6*7"), says("It is 42."))
        let served = try await Served(stage, "--plugin", "calculator")
        #expect(try await served.send("/v1/models").json["data"]?.array?.map { $0["id"] } == ["agent", "mock"])
        #expect(try await served.complete("agent").message?["content"] == "It is 42.")
        #expect(
            try await served.send("/metrics").text.contains(
                #"tenon_tool_calls_total{tool="calculate",outcome="done"} 1"#))
        served.process.send(signal: SIGTERM)
        let outcome = await served.process.outcome()
        #expect(
            outcome.status == 0 && outcome.errors.contains("/v1/chat/completions 200")
                && !outcome.errors.contains("Oban"))
    }

    @Test(arguments: ["write_file", "edit_file"]) func onlyTheOperatorApprovesChanges(approved: String) async throws {
        let stage = try Stage(calls("write_file", #"{"path": "a.txt", "content": "x"}"#), says("Done."))
        _ = try await Served(stage, "--plugin", "files", "--allow-write", ".", "--yes-to", approved).complete("agent")
        #expect(stage.folder.names.contains("a.txt") == (approved == "write_file"))
    }

    @Test func aFailureListsTheCallsThatRanAndForbidsARetry() async throws {
        let stage = try Stage { $0.number == 0 ? $1.stream(calculates("6*7")) : $1.send(status: 400, body: []) }
        let reply = try await Served(stage, "--plugin", "calculator").complete("agent")
        #expect(reply.status == 502 && reply.json["calls"]?.array?.map { $0["output"] } == ["42"])
        #expect(reply.headers["X-Should-Retry"] == "false")
    }

    @Test func aClientsSeedJoinsTheOperatorsTemperature() async throws {
        let stage = try Stage(says("Hi."))
        _ = try await Served(stage, "--temperature", "0.5", "--seed", "3").complete("mock", ["seed": 9])
        #expect(stage.server.requests.map { [$0.json["seed"], $0.json["temperature"]] } == [[9, JSON(0.5)]])
    }

    @Test func whatCannotBeHonouredIsRefusedByName() async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(stage)
        let faults: JSON.Object = [
            "logit_bias": ["7": 1], "web_search_options": [:], "typical_p": JSON(0.5), "repetition_penalty": 0,
            "tempreature": 1,
            "tools": [["type": "web_search"]], "n": 2, "logprobs": true, "tool_choice": "required", "temperature": 9,
            "messages": [], "stop": 1,
        ]
        for (name, value) in faults {
            let reply = try await served.complete("mock", [name: value])
            #expect(reply.status == 400 && reply.json["error"]?["param"]?.string == name, "\(reply.text)")
        }
        #expect(try await served.complete("./model.gguf").status == 404)
        #expect(try await served.send("/v1/chat/completions", "{").status == 400)
        #expect(try await served.send("/v1/chat/completions", String(repeating: " ", count: 17 << 20)).status == 413)
        #expect(stage.server.requests.isEmpty)
    }

    @Test func strangersAreTurnedAway() async throws {
        let stage = try Stage(says("Hi."))
        #expect(try await stage.tenon("serve", "--host", "0.0.0.0", "--port", "0").errors.contains("TENON_SERVER_KEY"))
        let open = try await Served(stage, "--allow-origin", "https://chat.example")
        #expect(try await open.send("/v1/models", headers: ["Host": "other.example"]).status == 403)
        #expect(try await open.send("/v1/models", headers: ["Origin": "https://other.example"]).status == 403)
        #expect(try await open.send("/v1/models", headers: ["Origin": "https://chat.example"]).status == 200)
        let locked = try await Served(stage, key: "sesame")
        #expect(try await locked.send("/health").status == 200)
        #expect(try await locked.send("/mcp", "{}", headers: ["Authorization": "Bearer other"]).status == 401)
        #expect(try await locked.send("/v1/models", headers: ["Authorization": "Bearer sesame"]).status == 200)
    }

    @Test func aClientThatLeavesFreesItsPlace() async throws {
        let stage = try Stage { $0.number == 0 ? $1.stall() : $1.stream(says("Hi.")) }
        let served = try await Served(stage, "--max-requests", "1")
        var request = HTTPRequest(
            "POST", try #require(URL(string: served.base + "/v1/chat/completions")), timeout: .seconds(60))
        request.body = Array(#"{"model": "mock", "messages": [{"role": "user", "content": "Hi"}]}"#.utf8)
        let first = Task { [request] in try await HTTPClient().send(request).status }
        #expect(try await eventually { stage.server.requests.count == 1 })
        #expect(try await served.complete("mock").status == 429)
        first.cancel()
        while try await !served.send("/metrics").text.contains("tenon_requests_active 0") {
            try await Task.sleep(for: .milliseconds(20))
        }
        #expect(try await served.complete("mock").status == 200)
    }

    @Test func anAgentUsesTheToolsOfAServerOverHTTP() async throws {
        let inner = try Stage(says("Ask the pilot."))
        let served = try await Served(inner, "--plugin", "calculator")
        let outer = try Stage(calculates("6*7"), calls("ask_agent", #"{"question": "When?"}"#), says("Done."))
        let run = try await outer.tenon("run", "Go.", "--mcp", served.base + "/mcp", "--json")
        #expect(try run.json["calls"]?.array?.map { $0["output"] } == ["42", "Ask the pilot."], "\(run.output)")
    }
}
