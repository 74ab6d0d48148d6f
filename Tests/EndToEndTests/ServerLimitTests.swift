import Foundation
import PluginTestSupport
import Synchronization
import TenonHTTP
import TenonJSON
import TenonSupport
import TestSupport
import Testing

/// What bounds a server's memory, work and workers, and that no request ends without a word.
@Suite(.timeLimit(.minutes(3))) struct ServerLimitTests {
    static func ask(_ id: Int = 1, tool: JSON = "ask_agent", _ arguments: JSON = ["question": "When?"]) -> JSON {
        ["jsonrpc": "2.0", "id": JSON(id), "method": "tools/call", "params": ["name": tool, "arguments": arguments]]
    }

    @Test func aRequestIsTurnedAwayBeforeItsBodyIsSent() async throws {
        let served = try await Served(Stage(says("Hi.")), "--max-requests", "1", key: "sesame")
        let key = "Authorization: Bearer sesame\r\n"
        #expect(try await served.status(ofUpload: "POST /v1/responses") == 401)
        #expect(try await served.status(ofUpload: "POST /health") == 405)
        #expect(try await served.status(ofUpload: "POST /nowhere", key) == 404)

        let holder = try served.startUpload("POST /v1/embeddings", key)
        while try await !served.send("/metrics", headers: ["Authorization": "Bearer sesame"]).text.contains("active 1")
        {
            try await Task.sleep(for: .milliseconds(20))
        }
        #expect(try await served.status(ofUpload: "POST /mcp", key) == 429)
        withExtendedLifetime(holder) {}
    }

    @Test func everyCompletionsLineHasItsCounts() async throws {
        let served = try await Served(Stage(says("Hi.")), "--max-requests", "1")
        for _ in 0..<40 { #expect(try await served.complete("mock").status == 200) }
        served.process.send(signal: SIGTERM)
        #expect(await served.process.outcome().errors.matches(of: /\s200 .* prompt_tokens=/).count == 40)
    }

    @Test func aStreamCarriesAResultOfAnySize() async throws {
        let plugin = try await PluginFixture.compile(
            text: #"""
                #include <tenon_plugin.h>
                static void dump(tenon_call *call) { tenon_reply_text(call, "%s", (char *)memset(calloc(9000001, 1), 'x', 9000000)); }
                TENON_PLUGIN(TENON_JSON({"name": "big", "tools": [{"name": "dump", "description": "Dump."}]}), {"dump", dump})
                """#)
        let served = try await Served(Stage(calls("dump", "{}"), says("The answer.")), "--plugin", plugin.path)
        let ending = String(
            decoding: try await served.complete("agent", ["stream": true]).text.utf8.suffix(14), as: UTF8.self)
        #expect(ending == "data: [DONE]\n\n")
    }

    @Test func aBatchStaysWithinTheLimit() async throws {
        final class Count: Sendable { let running = Mutex((now: 0, most: 0)) }
        let count = Count()
        let stage = try Stage { _, response in
            count.running.withLock { $0 = ($0.now + 1, max($0.most, $0.now + 1)) }
            usleep(50_000)
            count.running.withLock { $0.now -= 1 }
            response.stream(says("Soon."))
        }
        let served = try await Served(stage, "--max-requests", "2")
        let reply = try await served.post("/mcp", .array((0..<6).map { Self.ask($0) }), headers: served.session())
        #expect(reply.json.array?.map { $0["result"]?["isError"] } == Array(repeating: false, count: 6))
        #expect(count.running.withLock { $0.most } <= 2)
    }

    @Test func aSessionAtWorkOutlastsIdleOnes() async throws {
        let gate = DispatchSemaphore(value: 0)
        let stage = try Stage { _, response in
            gate.wait()
            response.stream(says("Finished."))
        }
        let served = try await Served(stage)
        let (busy, idle) = try await (served.session(), served.session())
        async let reply = served.post("/mcp", Self.ask(), headers: busy)
        #expect(try await eventually { stage.server.requests.count == 1 })
        for _ in 0..<63 { _ = try await served.session() }
        gate.signal()
        #expect(try await reply.text.contains("Finished."))
        #expect(try await served.post("/mcp", Self.ask(), headers: idle).status == 404)
    }

    @Test(arguments: ["DELETE", "POST"]) func aCancelledCallStillGetsAReply(method: String) async throws {
        let stage = try Stage { $1.stall() }
        let served = try await Served(stage)
        let session = try await served.session()
        async let reply = served.post("/mcp", Self.ask(), headers: session)
        #expect(try await eventually { stage.server.requests.count == 1 })
        let withdrawal = #"{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}"#
        _ = try await served.send("/mcp", method == "POST" ? withdrawal : nil, headers: session, method: method)
        let json = try await reply.json
        #expect(json["id"] == 1 && (json["error"] != nil || json["result"]?["isError"] == true))
    }

    @Test func anEndedSessionLosesItsStreamAndItsWorker() async throws {
        let served = try await Served(Stage(says("Hi.")), "--plugin", "calculator")
        var streams: [HTTPResponse] = []
        for _ in 0..<5 {
            let session = try await served.session()
            _ = try await served.post("/mcp", Self.ask(tool: "calculate", ["expression": "1+1"]), headers: session)
            let url = try #require(URL(string: served.base + "/mcp"))
            streams.append(
                try await HTTPClient().send(.init("GET", url, headers: .init(session), timeout: .seconds(60))))
            _ = try await served.send("/mcp", headers: session, method: "DELETE")
        }
        for stream in streams { _ = try await stream.body(stoppingPast: .max) }
        let threads = "/proc/\(served.process.identifier)/task"
        #expect(
            try await eventually {
                let lists = ((try? FileManager.default.contentsOfDirectory(atPath: threads)) ?? []).compactMap {
                    try? TextFile(URL(filePath: "\(threads)/\($0)/children")).text
                }
                return !lists.isEmpty && lists.joined().split(separator: " ").count <= 2
            })
    }

    @Test func aClientIsGivenThePluginsInstructionsAsTheyAreNow() async throws {
        let stage = try Stage(says("Hi."))
        let served = try await Served(listingFilesOf: stage)
        try stage.folder.write("High water", to: "almanac.txt")
        let reply = try await served.post("/mcp", Served.initialize)
        #expect(reply.json["result"]?["instructions"]?.string?.contains("almanac.txt") == true)
    }
}

extension Served {
    fileprivate static let initialize: JSON = [
        "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": ["protocolVersion": "2025-03-26"],
    ]

    /// The header of a new MCP session.
    fileprivate func session() async throws -> [String: String] {
        ["Mcp-Session-Id": try #require(await post("/mcp", Self.initialize).headers["Mcp-Session-Id"])]
    }

    /// Sends the head of a request that announces a large body, and none of that.
    fileprivate func startUpload(_ line: String, _ headers: String = "") throws -> File {
        let connection = File(
            adopting: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0), name: "upload")
        let port = try #require(URL(string: base)?.port)
        let address = try #require(IPAddress("127.0.0.1")).socketAddress(port: UInt16(port))
        let status = address.withUnsafeBytes {
            connect(connection.descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        }
        try #require(status == 0)
        try connection.write("\(line) HTTP/1.1\r\nHost: localhost\r\nContent-Length: 16000000\r\n\(headers)\r\n")
        return connection
    }

    fileprivate func status(ofUpload line: String, _ headers: String = "") async throws -> Int? {
        let connection = try startUpload(line, headers)
        let head = try await offPool { try connection.read(upTo: 12) }
        return Int(String(decoding: head.suffix(3), as: UTF8.self))
    }
}
