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

    @Test func theServerOutlivesAPluginsCrash() async throws {
        let client = try await MCPClient(
            .init(name: "tenon", command: tenonPath, arguments: ["mcp", "--plugin", talkative()]))
        let (tools, none) = (client.tools, try GeneratedContent(json: "{}"))
        try #require(tools.map(\.name) == ["talk", "linger", "crash"])
        let failure = await #expect(throws: ToolFailure.self) { try await tools[2].call(content: none) }
        #expect(failure?.message.contains("crashed (SIGABRT") == true)
        #expect(try await tools[0].call(content: none).parts.text.hasSuffix("Said."))
        await client.close()
    }
}
