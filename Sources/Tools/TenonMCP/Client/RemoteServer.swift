import Foundation
import Synchronization
import TenonHTTP
import TenonJSON
import TenonSupport

/// A server at a URL. Each message is a POST, whose response is one message or a stream of them.
final class RemoteServer: ServerTransport {
    private struct State {
        var session: String?
        var version: String?
        /// The exchanges in progress, by their requests' ids.
        var running: [JSON: Task<Void, Never>] = [:]
        /// A notification must arrive before whatever is sent after it.
        var lastNotification: Task<Void, Never>?
        var farewell: Task<Void, Never>?
    }

    /// The connection's own deadlines come first, and a stream of news may be silent for long.
    private static let silence: Duration = .seconds(86_400)

    private let url: URL
    private let headers: [String: String]
    private let inbox: Inbox
    private let client = HTTPClient()
    private let state = Mutex(State())

    init(url: URL, headers: [String: String], inbox: Inbox) {
        self.url = url
        self.headers = headers
        self.inbox = inbox
    }

    func send(_ message: RPCMessage, headers: [String: String]) {
        state.withLock { state in
            let earlier = state.lastNotification
            let task = Task {
                await earlier?.value
                await post(message, headers: headers)
            }
            switch message {
            case .request(let id, _, _): state.running[id] = task
            case .notification(_, let parameters) where parameters["requestId"] != nil:
                state.running.removeValue(forKey: parameters["requestId"] ?? .null)?.cancel()
            default: state.lastNotification = task
            }
        }
    }

    /// Opens the stream on which a server of a handshaking revision sends news.
    func listen() {
        state.withLock { state in
            let earlier = state.lastNotification
            state.running[.null] = Task {
                await earlier?.value
                // Either side may close the stream at any time, and only a refusal is final.
                while let response = try? await client.send(request("GET")), response.status == 200 {
                    try? await deliver(response)
                    guard (try? await Task.sleep(for: .seconds(1))) != nil else { return }
                }
            }
        }
    }

    func stop() {
        var goodbye = request("DELETE")
        goodbye.timeout = .seconds(1)
        state.withLock { [goodbye] state in
            for task in exchange(&state.running, with: [:]).values { task.cancel() }
            if state.session.take() != nil { state.farewell = Task { [client] in _ = try? await client.send(goodbye) } }
        }
        inbox.end("was closed")
    }

    func waitForEnd() async { await state.withLock { $0.farewell }?.value }

    private func request(_ method: String) -> HTTPRequest {
        var request = HTTPRequest(method, url, headers: HTTPHeaders(headers), timeout: Self.silence)
        request.headers["Accept"] = "application/json, text/event-stream"
        (request.headers[HeaderName.session], request.headers[HeaderName.version]) = state.withLock {
            ($0.session, $0.version)
        }
        return request
    }

    private func post(_ message: RPCMessage, headers: [String: String]) async {
        var request = request("POST")
        request.body = Array(message.json.text().utf8)
        request.headers["Content-Type"] = "application/json"
        for (name, value) in message.routingHeaders.merging(headers, uniquingKeysWith: { $1 }) {
            request.headers[name] = value
        }
        guard case .request(let id, _, _) = message else {
            request.timeout = .seconds(10)
            _ = try? await client.send(request)
            return
        }
        defer { state.withLock { $0.running[id] = nil } }
        do {
            let response = try await client.send(request)
            if response.status == 404, request.headers[HeaderName.session] != nil { return inbox.end(.forgotSession) }
            guard (200..<300).contains(response.status) else { throw await failure(in: response) }
            state.withLock { $0.session = $0.session ?? response.headers[HeaderName.session] }
            try await deliver(response)
            throw ServerFailure.misbehaved(how: "ended its response without an answer")
        } catch {
            // This does nothing to a request that has had its answer.
            inbox.settle(
                id,
                with: .failure(
                    (error as? HTTPError).map { ServerFailure.misbehaved(how: "cannot be reached: \($0)") } ?? error))
        }
    }

    private func deliver(_ response: HTTPResponse) async throws {
        var stream = EventStream(limit: File.messageLimit)
        do {
            while let bytes = try await response.nextChunk() {
                for event in try stream.events(in: bytes) { receive(event) }
            }
            for message in try stream.events(in: Array("\n\n".utf8)) + [stream.document].compactMap(\.self) {
                receive(message)
            }
        } catch is EventStream.TooLong {
            throw ServerFailure.oversized
        }
    }

    private func receive(_ message: [UInt8]) {
        if state.withLock({ $0.version == nil }),
            let version = (try? JSON(parsing: message))?["result"]?["protocolVersion"]?.string
        {
            state.withLock { $0.version = version }
        }
        inbox.receive(.whole(message))
    }

    private func failure(in response: HTTPResponse) async -> any Error {
        let status = response.status
        if [401, 403].contains(status) {
            return ServerFailure.misbehaved(how: "answered with status \(status). Give it a key in 'headers'")
        }
        if let place = response.headers["Location"] {
            return ServerFailure.misbehaved(how: "has moved to \(place). Give that address")
        }
        let body = try? await JSON(parsing: response.body(stoppingPast: 1 << 16))
        if case .response(_, .failure(let error))? = body.flatMap(RPCMessage.init) { return error }
        return RPCError(code: status, "That address does not speak MCP. Check it; it often ends in /mcp.")
    }
}
