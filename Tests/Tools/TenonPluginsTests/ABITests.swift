import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import TenonSupport
import TenonTesting
import Testing

/// Runs a plugin that has version 1 of the ABI written into it, so these tests fail if that version ever changes.
@Suite(.timeLimit(.minutes(5))) struct ABITests {
    @Test(arguments: bothWays) func argumentsAndResultsCrossUnchanged(isolation: Plugin.Isolation) async throws {
        let plugin = try await load(library("abi-1"), isolation)
        let arguments = try JSON(parsing: #"{"z": 9007199254741001, "a": "é/🌊\u0000"}"#)
        #expect(try await JSON(parsing: plugin.output("echo", arguments)).text() == arguments.text())
        #expect(try await plugin.failure("fail") == "It failed.")
        #expect(plugin.name == "pinned")
        #expect(plugin.tools.filter(\.changesState).map(\.name) == ["set"])
    }

    @Test(arguments: bothWays) func settingsReachOpenWhichMayRefuseThem(isolation: Plugin.Isolation) async throws {
        let url = try await library("abi-1")
        #expect(try await load(url, isolation).output("settings") == #"{"config":{"port":"Oban"},"secrets":{}}"#)
        let error = try await refusal { try await load(url, isolation) { $0.configuration = ["port": "Atlantis"] } }
        #expect(error?.message == "Cannot start the plugin pinned. No such port.")
    }

    @Test(arguments: bothWays) func requestsAreAnswered(isolation: Plugin.Isolation) async throws {
        let plugin = try await load(library("abi-1"), isolation)
        #expect(try await plugin.output("get", ["name": "depth"]) == "0 null")
        #expect(try await plugin.output("set", ["name": "depth", "value": [4]]) == "0 null")
        #expect(try await plugin.output("get", ["name": "depth"]) == "0 [4]")
        #expect(try await plugin.output("unknown_request").hasPrefix("5 "))
        #expect(try await plugin.output("ask", ["prompt": "Tide?"]).hasPrefix("1 session.ask needs a model"))
    }

    @Test(arguments: bothWays) func aChildSessionSeesOnlyItsQuestion(isolation: Plugin.Isolation) async throws {
        let plugin = try await load(library("abi-1"), isolation)
        let model = ScriptedModel([.call("ask", #"{"prompt": "Tide?"}"#), .answer("Six."), .answer("Done.")])
        try await LanguageModelSession(model: model, tools: plugin.tools).respond(to: "Private question.")
        #expect(model.requests[1].transcript.map(\.text).filter { !$0.isEmpty } == ["Tide?"])
        #expect(model.requests[2].transcript.last?.text == #"0 "Six.""#)
    }

    @Test(arguments: bothWays) func progressCancellationAndCloseArrive(isolation: Plugin.Isolation) async throws {
        let log = EventLog()
        let plugin = try await load(library("abi-1"), isolation, log: log)
        let call = Task { try await plugin.output("wait") }
        try #require(await eventually { !log.all.isEmpty })
        call.cancel()
        await #expect(throws: CancellationError.self) { try await call.value }
        await plugin.close()
        #expect(
            log.all.map { "\($0.kind): \($0.message)" } == [
                "progress: Waiting.", "warning: Cancelled.", "info: Closed.",
            ])
        #expect(log.all.first?.fraction == 0.5)
    }
}
