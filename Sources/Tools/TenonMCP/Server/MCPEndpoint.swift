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
        /// How many of a batch's requests may run at once.
        package var width: Int = 1

        package init(method: String, headers: HTTPHeaders, body: [UInt8]) {
            self.method = method
            self.headers = headers
            self.body = body
            json = (try? JSON(parsing: body)) ?? .null
        }

        /// How many messages it has, which is more than one in a batch.
        package var messageCount: Int { json.array?.count ?? 1 }

        /// Whether it opens a stream of news, which lasts as long as its client, does no work and holds little memory.
        package var onlyListens: Bool {
            method == "GET" || (json["method"] == "subscriptions/listen" && body.count < 1 << 16)
        }

        fileprivate var isStateless: Bool {
            json["params"]?["_meta"]?[MetaKey.version] != nil || headers[HeaderName.version] == Revision.stateless
        }
    }

    /// Each session may hold a worker for each plugin. Past this many, the one that has been idle longest ends.
    private static let mostSessions: Int = 64
    private static let longestIdleness: Duration = .seconds(3600)

    private let service: ToolService
    private let sessions = Mutex<[String: ClientSession]>([:])

    /// `willInstruct` runs before a client is sent the tools' instructions.
    package init(tools: @escaping @Sendable () async -> [any Tool], willInstruct: @escaping @Sendable () async -> Void)
    {
        service = ToolService(tools: tools, willInstruct: willInstruct)
    }

    package func endIdleSessions() {
        for (id, since) in idleSessions where .now - since >= Self.longestIdleness { end(id) }
    }

    package func answer(_ request: Request, to responder: any HTTPResponder) async {
        if request.method == "POST", request.isStateless { return await answerAlone(request, to: responder) }
        let isOpening = request.method == "POST" && request.json["method"] == "initialize"
        guard let id = isOpening ? openSession() : request.headers[HeaderName.session] else {
            guard !isOpening else {
                let text = "All \(Self.mostSessions) sessions have a request running. Try again shortly."
                return responder.send(
                    .refusal(RPCError.internalError, text, id: request.json["id"]), status: 503,
                    headers: ["Retry-After": "1"])
            }
            let isUnread = request.method == "POST" && request.json == .null
            return responder.send(
                isUnread
                    ? .refusal(RPCError.parseError, "The message is not JSON.")
                    : .refusal(RPCError.invalidRequest, "Send initialize first, and then its \(HeaderName.session)."),
                status: request.method == "POST" ? 400 : 405)
        }
        guard let session = sessions.withLock({ $0[id] }) else {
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
        await post(request, in: ClientSession(service: service, isOverHTTP: true), headers: [:], to: responder)
    }

    /// The reply is one document, unless a notification comes before it.
    private func post(
        _ request: Request, in session: ClientSession, headers: [String: String], to responder: any HTTPResponder
    ) async {
        let takesEvents = request.headers["Accept"]?.contains("text/event-stream") == true
        let isStreaming = Flag()
        let reply = await session.receive(request.body, width: request.width) { notification in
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

    private var idleSessions: [String: ContinuousClock.Instant] {
        sessions.withLock { $0.compactMapValues(\.idleSince) }
    }

    /// There is no room if every session is at work.
    private func openSession() -> String? {
        sessions.withLock { sessions in
            if sessions.count >= Self.mostSessions {
                guard let oldest = sessions.compactMapValues(\.idleSince).min(by: { $0.value < $1.value }) else {
                    return nil
                }
                sessions.removeValue(forKey: oldest.key)?.end()
            }
            let id = UUID().uuidString
            sessions[id] = ClientSession(service: service, isOverHTTP: true)
            return id
        }
    }

    private func end(_ id: String) { sessions.withLock { $0.removeValue(forKey: id) }?.end() }
}

private final class Flag: Sendable {
    let value = Atomic<Bool>(false)
}

extension HTTPResponder {
    fileprivate func send(_ json: JSON, status: Int, headers: [String: String] = [:]) {
        send(status: status, headers: headers.merging(["Content-Type": "application/json"]) { $1 }, body: json.text())
    }
}
