import Foundation
import PluginTestSupport
import TenonJSON
import TenonMCP
import TenonSession
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(3))) struct MCPCommandTests {
    func talkative() async throws -> String {
        try await PluginFixture.compile(source: Repository.fixture("talkative.c")).path
    }

    @Test(arguments: [[], ["--in-process"]]) func aPluginsPrintingStaysOutOfTheProtocol(flags: [String]) async throws {
        let input = """
            {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}}
            {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "talk"}}
            """
        let outcome = try await ChildProcess([tenonPath, "mcp", "--plugin", talkative()] + flags, input: input)
            .outcome()
        let replies = try outcome.output.split(separator: "\n").map { try JSON(parsing: String($0)) }
        #expect(replies.count == 2)
        #expect(replies.first { $0["id"] == 2 }?["result"]?["content"] == [["type": "text", "text": "Said."]])
        #expect(outcome.errors.contains("ready"))
        #expect(outcome.status == 0)
    }

    static let python = ProcessInfo.processInfo.environment["PYTHON"]

    @Test(.enabled(if: python != nil, "Set PYTHON to an interpreter that has .ci/requirements.txt installed."))
    func theOfficialClientCallsPlugins() async throws {
        let command = [
            try #require(Self.python), "-B", Repository.fixture("mcp_client.py").path, try await talkative(),
        ]
        let outcome = try await ChildProcess(command, in: Repository.root, environment: ["TENON": tenonPath]).outcome()
        #expect(outcome.status == 0, "\(outcome.errors)")
    }

    @Test(arguments: [SIGINT, SIGTERM, SIGHUP, SIGKILL]) func aServerNeverOutlivesTheHost(signal: Int32) async throws {
        let stage = try Stage(says("Hello."))
        let host = try stage.start("run", "Hi", "--mcp", "sh -c 'trap \"\" TERM HUP; echo $$ > id; exec sleep 600'")
        while (try? stage.text(of: "id"))?.hasSuffix("\n") != true { try await Task.sleep(for: .milliseconds(20)) }
        let server = try #require(Int32(stage.text(of: "id").dropLast()))
        try #require(isRunning(server))
        host.send(signal: signal)
        _ = await host.outcome()
        #expect(try await eventually { !isRunning(server) })
    }

    @Test func theServerOutlivesAPluginsCrash() async throws {
        let client = try await MCPClient(
            .init(name: "tenon", command: tenonPath, arguments: ["mcp", "--plugin", talkative()]))
        let tools = client.tools
        let none = try GeneratedContent(json: "{}")
        try #require(tools.map(\.name) == ["talk", "linger", "crash"])
        let failure = await #expect(throws: ToolFailure.self) { try await tools[2].call(content: none) }
        #expect(failure?.message.contains("crashed (SIGABRT") == true)
        #expect(try await tools[0].call(content: none).parts.text.hasSuffix("Said."))
        await client.close()
    }
}
