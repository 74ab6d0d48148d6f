import FoundationEssentials
import Synchronization
package import TenonHTTP
import TenonJSON
package import TenonSession

/// Serves tools to any number of MCP clients over Streamable HTTP.
package final class MCPEndpoint: Sendable {
    /// An HTTP request.
    package struct Request: Sendable {
        fileprivate let method: String
        fileprivate let headers: HTTPHeaders
        fileprivate let body: [UInt8]
        fileprivate let json: JSON

        package init(method: String, headers: HTTPHeaders, body: [UInt8]) {
            self.method = method
            self.headers = headers
            self.body = body
            json = (try? JSON(parsing: body)) ?? .null
        }

        /// Whether it opens a stream of news, which lasts as long as its client and does no work.
        package var onlyListens: Bool { method == "GET" || json["method"] == "subscriptions/listen" }

        fileprivate var isStateless: Bool {
            json["params"]?["_meta"]?[MetaKey.version] != nil || headers[HeaderName.version] == Revision.stateless
        }
    }

    private typealias Entry = (session: ClientSession, lastUse: ContinuousClock.Instant)

    /// Each session may hold a worker for each plugin. Past this many, the one that has been idle longest ends.
    private static let mostSessions: Int = 64
    private static let longestIdleness: Duration = .seconds(3600)

    private let service: ToolService
    private let sessions = Mutex<[String: Entry]>([:])

    package init(tools: @escaping @Sendable () async -> [any Tool]) { service = ToolService(tools: tools) }

    package func endIdleSessions() {
        for (id, entry) in sessions.withLock({ $0 }) where .now - entry.lastUse >= Self.longestIdleness { end(id) }
    }

    package func answer(_ request: Request, to responder: any HTTPResponder) async {
        if request.method == "POST", request.isStateless { return await answerAlone(request, to: responder) }
        let isOpening = request.method == "POST" && request.json["method"] == "initialize"
        guard let id = isOpening ? openSession() : request.headers[HeaderName.session] else {
            let isUnread = request.method == "POST" && request.json == .null
            return responder.send(
                isUnread
                    ? .refusal(RPCError.parseError, "The message is not JSON.")
                    : .refusal(RPCError.invalidRequest, "Send initialize first, and then its \(HeaderName.session)."),
                status: request.method == "POST" ? 400 : 405)
        }
        guard let session = use(id) else {
            return responder.send(
                .refusal(RPCError.invalidRequest, "The session has ended. Send initialize again."), status: 404)
        }
        if let version = request.headers[HeaderName.version], !isOpening, !Revision.all.contains(version) {
            return responder.send(.refusal(RPCError.unsupportedVersion, "Unsupported protocol version"), status: 400)
        }
        switch request.method {
        case "GET":
            responder.send(event: nil, headers: [:])
            await session.announceChanges { responder.send(event: $0.json.text(), headers: [:]) }
        case "DELETE":
            end(id)
            responder.send(status: 200, headers: [:], body: "")
        default: await post(request, in: session, headers: [HeaderName.session: id], to: responder)
        }
    }

    /// A request of the stateless revision is a session of its own.
    private func answerAlone(_ request: Request, to responder: any HTTPResponder) async {
        let expected = RPCMessage(request.json)?.routingHeaders ?? [:]
        if let name = expected.keys.sorted().first(where: { request.headers[$0] != expected[$0] }) {
            return responder.send(
                .refusal(
                    RPCError.headerMismatch, "The header \(name) must repeat what the message says.",
                    id: request.json["id"]), status: 400)
        }
        await post(request, in: ClientSession(service: service), headers: [:], to: responder)
    }

    /// The reply is one document, unless a notification comes before it.
    private func post(
        _ request: Request, in session: ClientSession, headers: [String: String], to responder: any HTTPResponder
    ) async {
        let takesEvents = request.headers["Accept"]?.contains("text/event-stream") == true
        let isStreaming = Flag()
        let reply = await session.receive(request.body) { notification in
            guard takesEvents else { return }
            isStreaming.value.store(true, ordering: .relaxed)
            responder.send(event: notification.json.text(), headers: headers)
        }()
        guard let reply else { return responder.send(status: 202, headers: headers, body: "") }
        guard !isStreaming.value.load(ordering: .relaxed) else {
            return responder.send(event: reply.text(), headers: headers)
        }
        let code = request.isStateless || reply["id"] == nil ? reply["error"]?["code"]?.int : nil
        responder.send(reply, status: code.map { $0 == RPCError.methodNotFound ? 404 : 400 } ?? 200, headers: headers)
    }

    private func openSession() -> String {
        let id = UUID().uuidString
        let oldest = sessions.withLock { sessions in
            sessions[id] = (ClientSession(service: service), .now)
            return sessions.count > Self.mostSessions ? sessions.min { $0.value.lastUse < $1.value.lastUse }?.key : nil
        }
        oldest.map(end)
        return id
    }

    private func end(_ id: String) { sessions.withLock { $0.removeValue(forKey: id) }?.session.cancel() }

    private func use(_ id: String) -> ClientSession? {
        sessions.withLock { sessions in
            sessions[id]?.lastUse = .now
            return sessions[id]?.session
        }
    }
}

private final class Flag: Sendable {
    let value = Atomic<Bool>(false)
}

extension HTTPResponder {
    fileprivate func send(_ json: JSON, status: Int, headers: [String: String] = [:]) {
        send(status: status, headers: headers.merging(["Content-Type": "application/json"]) { $1 }, body: json.text())
    }
}
