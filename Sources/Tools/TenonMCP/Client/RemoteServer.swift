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

    /// Where a stream of events has got to, and how long to wait before taking it up there.
    private struct Bookmark {
        var eventID: String?
        var delay: Duration = .seconds(1)
    }

    private static let mostRedirects: Int = 5
    /// How often a request is sent again to a busy server, or a stream is sought again from one that is out of reach.
    private static let mostRetries: Int = 3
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
                var bookmark = Bookmark()
                while let response = try? await reopenStream(at: bookmark), response.status == 200 {
                    try? await deliver(response, marking: &bookmark)
                    guard (try? await Task.sleep(for: bookmark.delay)) != nil else { return }
                }
            }
        }
    }

    func stop() {
        var goodbye = request("DELETE")
        goodbye.timeout = .seconds(1)
        state.withLock { [goodbye] state in
            for task in exchange(&state.running, with: [:]).values { task.cancel() }
            if state.session.take() != nil { state.farewell = Task { _ = try? await follow(goodbye) } }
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
        guard case .request(let id, let method, _) = message else {
            request.timeout = .seconds(10)
            _ = try? await submit(request)
            return
        }
        defer { state.withLock { $0.running[id] = nil } }
        do {
            let response = try await submit(request, isCall: method == "tools/call")
            guard (200..<300).contains(response.status) else {
                throw await failure(in: response, to: id, hadSession: request.headers[HeaderName.session] != nil)
            }
            state.withLock { $0.session = $0.session ?? response.headers[HeaderName.session] }
            try await awaitAnswer(to: id, in: response)
            throw ServerFailure.misbehaved(how: "ended its response without an answer")
        } catch {
            // This does nothing to a request that has had its answer.
            inbox.settle(
                id,
                with: .failure(
                    (error as? HTTPError).map { ServerFailure.misbehaved(how: "cannot be reached: \($0)") } ?? error))
        }
    }

    /// Sends a request, and again while the server says that it is too busy to take it.
    private func submit(_ request: HTTPRequest, isCall: Bool = false) async throws -> HTTPResponse {
        for attempt in 0..<Self.mostRetries {
            let response = try await follow(request)
            let requested = RetryDelay.requested(by: response)
            let delay = requested ?? RetryDelay.backOff(afterAttempt: attempt)
            // A bare 503 may come from a gateway whose server died in the middle of the call.
            let mayRepeat = requested != nil || !isCall
            guard response.status == 429 || (response.status == 503 && mayRepeat), delay <= RetryDelay.longest else {
                return response
            }
            try await Task.sleep(for: .seconds(delay))
        }
        return try await follow(request)
    }

    /// Follows redirects within the origin. Any other would carry the configured headers to a stranger.
    private func follow(_ request: HTTPRequest) async throws -> HTTPResponse {
        var request = request
        for _ in 0..<Self.mostRedirects {
            let response = try await client.send(request)
            guard [301, 302, 307, 308].contains(response.status),
                let place = response.headers["Location"].flatMap({ URL(string: $0, relativeTo: request.url) }),
                place.hasOrigin(of: url)
            else { return response }
            request.url = place.absoluteURL
        }
        return try await client.send(request)
    }

    /// Reads a request's response. A stream that has numbered its events is resumed for as long as the answer is due.
    private func awaitAnswer(to id: JSON, in first: HTTPResponse) async throws {
        var (response, bookmark) = (first, Bookmark())
        while true {
            let isResumed = bookmark.eventID != nil
            do {
                try await deliver(response, marking: &bookmark) { !isResumed || inbox.isWaiting(for: id) }
            } catch is HTTPError where bookmark.eventID != nil {}
            guard inbox.isWaiting(for: id), bookmark.eventID != nil else { return }
            try await Task.sleep(for: bookmark.delay)
            response = try await reopenStream(at: bookmark)
            guard response.status == 200 else {
                throw ServerFailure.misbehaved(
                    how:
                        "closed its response before the answer, and refused to resume it with status \(response.status)"
                )
            }
        }
    }

    private func reopenStream(at bookmark: Bookmark) async throws -> HTTPResponse {
        var request = request("GET")
        request.headers["Last-Event-ID"] = bookmark.eventID
        for attempt in 0..<Self.mostRetries {
            do { return try await submit(request) } catch is HTTPError {
                try await Task.sleep(for: .seconds(RetryDelay.backOff(afterAttempt: attempt)))
            }
        }
        return try await submit(request)
    }

    private func deliver(
        _ response: HTTPResponse, marking bookmark: inout Bookmark, while isWanted: () -> Bool = { true }
    )
        async throws
    {
        var stream = EventStream(limit: File.messageLimit)
        do {
            while isWanted(), let bytes = try await response.nextChunk() {
                for event in try stream.events(in: bytes) { receive(event) }
                bookmark.eventID = stream.lastEventID ?? bookmark.eventID
                bookmark.delay = stream.retryDelay.map { max($0, .milliseconds(50)) } ?? bookmark.delay
            }
            // An event that the end cut short comes again if the stream is resumed.
            for message in try stream.events(in: Array("\n\n".utf8)) + [stream.document].compactMap(\.self)
            where bookmark.eventID == nil || (try? JSON(parsing: message)) != nil {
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

    private func failure(in response: HTTPResponse, to id: JSON, hadSession: Bool) async -> any Error {
        let status = response.status
        if [401, 403].contains(status) {
            return ServerFailure.misbehaved(how: "answered with status \(status). Give it a key in 'headers'")
        }
        if let place = response.headers["Location"] {
            return ServerFailure.misbehaved(how: "has moved to \(place). Give that address")
        }
        if [408, 429, 502, 503, 504].contains(status) { return ServerFailure.unavailable(status: status) }
        let body = (try? await response.body(stoppingPast: 1 << 16)) ?? []
        let json = try? JSON(parsing: body)
        // The protocol asks for 404. Many servers say 400, in an error that is about the session or about no request.
        let blamesSession = json?["id"] != id || String(decoding: body, as: UTF8.self).lowercased().contains("session")
        if hadSession, status == 404 || status == 410 || (status == 400 && blamesSession) {
            // Calls that are under way may yet be answered, and must not be sent twice.
            inbox.refuseNewRequests(with: .forgotSession)
            return ServerFailure.forgotSession
        }
        if case .response(_, .failure(let error))? = json.flatMap(RPCMessage.init) { return error }
        guard status < 500 else { return ServerFailure.unavailable(status: status) }
        return RPCError(code: status, "That address does not speak MCP. Check it; it often ends in /mcp.")
    }
}
