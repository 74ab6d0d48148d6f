import Foundation
import Synchronization
import TenonJSON
import TenonMCP
import TenonSession
import TestSupport
import Testing

/// A server of a handshaking revision with one tool. A test's own handler comes first, and says whether it answered.
private final class Tides: Sendable {
    typealias Handler = @Sendable (LoopbackServer.Request, LoopbackServer.Response, _ callCount: Int) -> Bool

    private final class Count: Sendable { let calls = Atomic(0) }

    let server: LoopbackServer

    init(handler: @escaping Handler) throws {
        let count = Count()
        server = try LoopbackServer { request, response in
            let calls = count.calls.add(request.isCall ? 1 : 0, ordering: .relaxed).newValue
            guard !handler(request, response, calls) else { return }
            guard request.json["id"] != nil else { return response.send(status: 202, body: []) }
            response.send(headers: ["Mcp-Session-Id": "s\(calls)"], body: Self.answer(to: request.json).utf8)
        }
    }

    var calls: [LoopbackServer.Request] { server.requests.filter(\.isCall) }

    static func answer(to message: JSON) -> String {
        let results: [JSON?: JSON] = [
            "initialize": ["protocolVersion": "2025-11-25", "capabilities": ["tools": [:]]],
            "tools/list": ["tools": [["name": "tide"]]],
            "tools/call": ["content": [["type": "text", "text": "High."]]],
        ]
        let result = results[message["method"]]
        let reply: JSON = [
            "jsonrpc": "2.0", "id": message["id"], "result": result, "error": result == nil ? ["code": -32601] : nil,
        ]
        return reply.text()
    }

    func tool() async throws -> any Tool {
        try #require(await MCPClient(.init(commandLine: server.url.absoluteString + "/mcp")).tools.first)
    }
}

extension LoopbackServer.Request {
    fileprivate var isCall: Bool { json["method"] == "tools/call" }
}

extension Tool {
    /// The output, or what the model would be told of a failure.
    fileprivate func outcome() async throws -> String {
        do { return try await call(content: GeneratedContent(json: "{}")).parts.text } catch let failure as ToolFailure
        {
            return failure.message
        }
    }
}

@Suite(.timeLimit(.minutes(1))) struct RemoteServerTests {
    @Test(arguments: [301, 307, 308]) func aRedirectWithinTheOriginIsFollowed(status: Int) async throws {
        let tides = try Tides { request, response, _ in
            if request.path == "/mcp" { response.send(status: status, headers: ["Location": "mcp/"], body: []) }
            return request.path == "/mcp"
        }
        #expect(try await tides.tool().outcome() == "High.")
    }

    @Test(arguments: [true, false]) func aRedirectElsewhereOrWithoutEndIsNamed(leavesOrigin: Bool) async throws {
        let other = try Tides { _, _, _ in false }
        let place = leavesOrigin ? other.server.url.absoluteString : "/mcp"
        let tides = try Tides { _, response, _ in
            response.send(status: 307, headers: ["Location": place], body: [])
            return true
        }
        #expect(await #expect(throws: TenonError.self) { try await tides.tool() }?.message.contains("moved") == true)
        #expect(other.server.requests.isEmpty)
    }

    @Test(arguments: [
        (429, "0", 1, "High.", 2), (503, "0", 1, "High.", 2), (429, "0", 9, "is busy", 4),
        (429, "3600", 1, "is busy", 1),
        (503, "", 1, "outcome of this call is unknown", 1), (502, "0", 1, "has failed", 1),
        (500, "", 1, "has failed", 1),
    ])
    func aCallIsSentAgainOnlyIfItWasNotTaken(status: Int, delay: String, refusals: Int, words: String, sent: Int)
        async throws
    {
        let tides = try Tides { request, response, count in
            guard request.isCall, count <= refusals else { return false }
            response.send(status: status, headers: delay.isEmpty ? [:] : ["Retry-After": delay], body: "Later".utf8)
            return true
        }
        #expect(try await tides.tool().outcome().contains(words))
        #expect(tides.calls.count == sent)
    }

    @Test(arguments: [(404, ""), (400, "Bad Request"), (400, #"{"jsonrpc": "2.0", "id": null, "error": {"code": 1}}"#)])
    func aForgottenSessionIsReplacedAndACallUnderWayRunsOnce(status: Int, body: String) async throws {
        let gate = DispatchSemaphore(value: 0)
        let tides = try Tides { request, response, count in
            guard request.isCall, request.headers["mcp-session-id"] == "s0" else { return false }
            if count == 1 { gate.wait() } else { response.send(status: status, body: body.utf8) }
            return count > 1
        }
        let tool = try await tides.tool()
        async let slow = tool.outcome()
        while tides.calls.isEmpty { try await Task.sleep(for: .milliseconds(10)) }
        #expect(try await tool.outcome() == "High.")
        gate.signal()
        #expect(try await slow == "High.")
        #expect(tides.calls.map { $0.headers["mcp-session-id"] } == ["s0", "s0", "s2"])
    }

    @Test(arguments: ["", "id: lost\ndata: {\"jsonrpc\": \"2.0\", \"id\": 4, \"res"], [true, false])
    func aClosedStreamIsResumedAndTheCallIsNotRepeated(cutEvent: String, resumes: Bool) async throws {
        final class Call: Sendable { let message = Mutex(JSON.null) }
        let call = Call()
        let tides = try Tides { request, response, _ in
            if request.isCall { call.message.withLock { $0 = request.json } }
            switch request.headers["last-event-id"] {
            case nil where request.isCall: response.send(body: "id: e1\nretry: 10\ndata: \n\n\(cutEvent)".utf8)
            case "e1" where resumes: response.send(body: "id: e2\n\n".utf8)
            case "e2":
                response.begin()
                response.write("id: e3\ndata: \(Tides.answer(to: call.message.withLock { $0 }))\n\n".utf8)
                response.stall()
            case nil: return false
            default: response.send(status: 404, body: [])
            }
            return true
        }
        #expect(try await tides.tool().outcome().contains(resumes ? "High." : "refused to resume"))
        #expect(tides.calls.count == 1)
    }
}
