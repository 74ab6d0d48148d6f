import Foundation
import TenonJSON
import TenonMCP
import TenonPlugins
import TenonSession
import TestSupport
import Testing

private struct Wait: Tool {
    @Generable struct Arguments { let seconds: Double }

    var name = "wait"
    let description = "Waits."

    func call(arguments: Arguments) async throws -> String {
        for fraction in [0.25, 0.25, 0.5] {
            ProgressObserver.current?.report(
                Plugin.Event(plugin: "", kind: .progress, message: "Waiting", fraction: fraction))
        }
        try await Task.sleep(for: .seconds(arguments.seconds))
        return "Done."
    }
}

@Suite(.timeLimit(.minutes(1))) struct ServerTests {
    static let meta: JSON = [
        "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": [:],
    ]

    func request(_ id: JSON?, _ method: JSON, _ parameters: JSON.Object = [:], meta: JSON? = meta) -> String {
        var parameters = parameters
        parameters["_meta"] = meta
        return (["jsonrpc": "2.0", "id": id, "method": method, "params": .object(parameters)] as JSON).text()
    }

    func wait(_ id: JSON, _ seconds: JSON, meta: JSON? = meta) -> String {
        request(id, "tools/call", ["name": "wait", "arguments": ["seconds": seconds]], meta: meta)
    }

    func initialize(_ version: JSON) -> String { request(0, "initialize", ["protocolVersion": version], meta: nil) }

    /// All that the server writes, given these lines.
    func serve(_ lines: String..., tools: [any Tool] = [Wait()]) async throws -> [JSON] {
        let folder = try ScratchFolder()
        let input = try File(reading: folder.write(lines.joined(separator: "\r\n\n"), to: "in"))
        await MCPServer(output: try File(folder["out"], flags: O_WRONLY | O_CREAT)) { tools }.serve(input)
        return try TextFile(folder["out"]).jsonLines().map(\.value)
    }

    @Test(
        arguments: [("2024-11-05", "2024-11-05"), ("2025-11-25", "2025-11-25"), ("1999", "2025-11-25")]
            as [(JSON, JSON)])
    func aHandshakeSettlesOnAVersion(asked: JSON, agreed: JSON) async throws {
        let replies = try await serve(initialize(asked), wait(1, 0, meta: nil))
        #expect(replies.first { $0["id"] == 0 }?["result"]?["protocolVersion"] == agreed)
        #expect(
            replies.first { $0["id"] == 1 }?["result"] == [
                "content": [["type": "text", "text": "Done."]], "isError": false,
            ])
    }

    @Test func aStatelessRequestNeedsNoHandshake() async throws {
        let result = try await serve(request("a", "server/discover")).first?["result"]
        #expect(result?["supportedVersions"]?.array?.first == "2026-07-28")
        #expect([result?["resultType"], result?["ttlMs"]] == ["complete", 0])
    }

    @Test func eachBadMessageGetsItsErrorAndTheServerGoesOn() async throws {
        let replies = try await serve(
            "{", "[]", request(.null, "ping"), request(1, "nothing"), request(2, "tools/list", meta: nil),
            request(3, "tools/list", meta: ["io.modelcontextprotocol/protocolVersion": "1900-01-01"]),
            request(4, "tools/list", ["cursor": "lost"]), request(5, "tools/call", ["name": "wiat"]),
            request(nil, "unknown"), wait(6, "x"))
        #expect(
            replies.map { "\($0["id"] ?? .null) \($0["error"]?["code"] ?? $0["result"]?["isError"] ?? .null)" }.sorted()
                == [
                    "1 -32601", "2 -32602", "3 -32022", "4 -32602", "5 -32602", "6 true", "null -32600", "null -32600",
                    "null -32700",
                ])
    }

    @Test func toolsComeInPages() async throws {
        let tools = (0..<101).map { Wait(name: "t\($0)") }
        let first = try await serve(request(1, "tools/list"), tools: tools).first?["result"]
        let second = try await serve(request(1, "tools/list", ["cursor": first?["nextCursor"] ?? .null]), tools: tools)
            .first?["result"]
        let pages: [[JSON]] = [first, second].compactMap { $0?["tools"]?.array }
        let names: [String] = pages.joined().compactMap { $0["name"]?.string }
        #expect(names == tools.map(\.name))
        #expect(second?["nextCursor"] == nil)
    }

    @Test func aCancelledCallIsNeverAnsweredAndBlocksNoOther() async throws {
        let replies = try await serve(
            wait("slow", 600), wait("quick", 0), request(nil, "notifications/cancelled", ["requestId": "slow"]))
        #expect(replies.map { $0["id"] } == ["quick"])
    }

    @Test func theEndOfInputCancelsAStalledCallAndSaysSo() async throws {
        let replies = try await serve(wait(1, 600))
        #expect(replies.map { $0["result"]?["isError"] } == [true] && replies[0].text().contains("was cancelled"))
    }

    @Test func progressRisesAndComesBeforeTheResult() async throws {
        let replies = try await serve(initialize("2025-06-18"), wait(1, 0, meta: ["progressToken": "p"])).filter {
            $0["id"] != 0
        }
        #expect(replies.map { $0["params"]?["progress"] } == [25, 50, nil])
        #expect(replies.first?["params"]?["progressToken"] == "p")
    }

    @Test func aBatchIsAnsweredAsOne() async throws {
        let replies = try await serve(
            initialize("2025-03-26"), "[\(request(1, "ping", meta: nil)), \(wait(2, 0, meta: nil))]")
        #expect(replies.compactMap(\.array).map { $0.map { $0["id"] } } == [[1, 2]])
    }
}
