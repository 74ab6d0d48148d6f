import Foundation
import Synchronization
import TenonHTTP
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(1))) struct HTTPClientTests {
    func get(_ server: LoopbackServer, timeout: Duration = .seconds(30)) async throws -> HTTPResponse {
        try await HTTPClient().send(HTTPRequest("GET", server.url, timeout: timeout))
    }

    @Test func aBodyGoesBothWaysByteForByte() async throws {
        let server = try LoopbackServer { $1.send(status: 201, headers: ["X-Seen": $0.method], body: $0.body) }
        let body = (0..<2_000_000).map { UInt8(truncatingIfNeeded: $0) }
        let response = try await HTTPClient().send(HTTPRequest("POST", server.url, body: body, timeout: .seconds(30)))
        #expect(response.status == 201 && response.headers["x-seen"] == "POST")
        #expect(try await response.body(stoppingPast: .max) == body)
    }

    @Test func aServerIsHeldBackWhileNobodyReads() async throws {
        let megabytesSent = Atomic(0)
        let server = try LoopbackServer { _, response in
            response.begin()
            for _ in 0..<256 {
                response.write([UInt8](repeating: 0, count: 1 << 20))
                megabytesSent.add(1, ordering: .relaxed)
            }
        }
        let response = try await get(server)
        try await Task.sleep(for: .seconds(1))
        let sentMeanwhile = megabytesSent.load(ordering: .relaxed)
        #expect(sentMeanwhile < 64)
        var received = 0
        while let chunk = try await response.nextChunk() { received += chunk.count }
        #expect(received == 256 << 20)
    }

    @Test func silenceTimesOut() async throws {
        let server = try LoopbackServer { $1.stall() }
        await #expect(throws: HTTPError.timedOut) { try await get(server, timeout: .milliseconds(100)) }
    }

    @Test func cancellationEndsAWait() async throws {
        let (requests, arrived) = AsyncStream<Void>.makeStream()
        let server = try LoopbackServer { _, response in
            arrived.finish()
            response.stall()
        }
        let task = Task { try await get(server, timeout: .seconds(600)) }
        for await _ in requests {}
        task.cancel()
        await #expect(throws: CancellationError.self) { try await task.value }
    }

    @Test func whatCameBeforeABreakIsDelivered() async throws {
        let server = try LoopbackServer { $1.send(headers: ["Content-Length": "10"], body: "half".utf8) }
        let response = try await get(server)
        #expect(try await response.nextChunk() == Array("half".utf8))
        await #expect(throws: HTTPError.self) { try await response.nextChunk() }
    }

    @Test func aRedirectIsNotFollowed() async throws {
        let server = try LoopbackServer { $1.send(status: 302, headers: ["Location": "/other"], body: []) }
        #expect(try await get(server).status == 302)
        #expect(server.requests.count == 1)
    }

    @Test func aHeaderCannotAddAnother() async throws {
        let server = try LoopbackServer { $1.send(body: []) }
        let request = HTTPRequest("GET", server.url, headers: HTTPHeaders(["A": "b\r\nC: d"]), timeout: .seconds(30))
        await #expect(throws: TenonError.self) { try await HTTPClient().send(request) }
        #expect(server.requests.isEmpty)
    }
}
