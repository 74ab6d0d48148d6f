import Synchronization
import TenonJSON
import TenonSupport

/// The conversation with one server, which ends when the last reference to this goes.
final class ServerConnection: Sendable {
    private static let maximumTools: Int = 10_000
    /// How often a call is sent again for a server that asks to be called back with its own state.
    private static let maximumCallbacks: Int = 8
    /// How long an older server gets to refuse `server/discover`. Some stay silent instead.
    private static let probePatience: Duration = .seconds(3)

    private let transport: any ServerTransport
    private let inbox: Inbox
    /// For everything but calls.
    private let timeout: Duration
    private let agreed = Mutex(Agreement())

    private init(_ configuration: MCPServerConfiguration, timeout: Duration, inbox: Inbox) throws {
        transport =
            try configuration.url.map { RemoteServer(url: $0, headers: configuration.headers, inbox: inbox) }
            ?? ServerProcess(
                configuration, onOutput: { inbox.receive($0) }, onError: { inbox.receive(printed: $0) },
                onEnd: { inbox.end($0) })
        inbox.answer { [transport] in transport.send($0, headers: [:]) }
        self.inbox = inbox
        self.timeout = timeout
    }

    deinit { transport.stop() }

    /// Starts a server and finds a revision that both sides speak.
    static func open(_ configuration: MCPServerConfiguration, timeout: Duration, makeInbox: () -> Inbox) async throws
        -> ServerConnection
    {
        var connection = try ServerConnection(configuration, timeout: timeout, inbox: makeInbox())
        do {
            if try await !connection.discover(within: probePatience) { try await connection.shakeHands() }
        } catch ServerFailure.ended {
            // Some older servers die of any request before `initialize`.
            connection = try ServerConnection(configuration, timeout: timeout, inbox: makeInbox())
            try await connection.shakeHands()
        }
        connection.followChanges()
        return connection
    }

    var isAlive: Bool { !inbox.hasEnded }

    var processID: Int32? { (transport as? ServerProcess)?.processID }

    func close() async {
        transport.stop()
        await transport.waitForEnd()
    }

    func listTools() async throws -> [JSON] {
        guard agreed.withLock({ $0.hasTools }) else { return [] }
        var tools: [JSON] = []
        var cursors: Set<String> = []
        var parameters = JSON.Object()
        while true {
            let page = try await request("tools/list", parameters, timeout: timeout)
            guard let listed = page["tools"]?.array else {
                throw ServerFailure.misbehaved(how: "sent no list of tools")
            }
            tools += listed
            // Some servers end their last page with an empty cursor.
            guard let cursor = page["nextCursor"]?.string, !cursor.isEmpty else { return tools }
            guard cursors.insert(cursor).inserted, max(tools.count, cursors.count) <= Self.maximumTools else {
                throw ServerFailure.misbehaved(how: "sent pages of tools without end")
            }
            parameters["cursor"] = .string(cursor)
        }
    }

    func callTool(_ name: String, arguments: JSON, headers: [String: String], timeout: Duration) async throws -> JSON {
        var parameters: JSON.Object = ["name": .string(name), "arguments": arguments]
        for _ in 0...Self.maximumCallbacks {
            let result = try await request("tools/call", parameters, headers: headers, timeout: timeout)
            if result["resultType"] ?? "complete" == "complete" { return result }
            guard result["resultType"] == "input_required", result["inputRequests"]?.object?.isEmpty != false else {
                break
            }
            parameters["requestState"] = result["requestState"]
        }
        throw ServerFailure.misbehaved(how: "asked for input that Tenon cannot give")
    }

    /// What the server wants a model to know about its tools.
    var instructions: String { agreed.withLock { $0.instructions } }

    /// Whether the server speaks the stateless revision.
    private func discover(within patience: Duration) async throws -> Bool {
        agreed.withLock { $0.isStateless = true }
        do {
            let result = try await request("server/discover", [:], timeout: patience)
            agreed.withLock { $0.adopt(result) }
            return result["supportedVersions"]?.array?.contains(.string(Revision.stateless)) == true
        } catch let error as RPCError {
            guard error.code == RPCError.unsupportedVersion, let supported = error.data?["supported"]?.array,
                !Revision.handshaking.contains(where: { supported.contains(.string($0)) })
            else { return false }
            throw Self.mismatch(.array(supported))
        } catch ServerFailure.timedOut, ServerFailure.unavailable {
            return false
        }
    }

    private func shakeHands() async throws {
        agreed.withLock { $0.isStateless = false }
        let offer: JSON.Object = [
            "protocolVersion": .string(Revision.handshaking[0]), "capabilities": [:],
            "clientInfo": Revision.implementation,
        ]
        do {
            let result = try await request("initialize", offer, timeout: timeout)
            guard Revision.handshaking.contains(result["protocolVersion"]?.string ?? "") else {
                throw Self.mismatch(result["protocolVersion"] ?? .null)
            }
            agreed.withLock { $0.adopt(result) }
            transport.send(.notification(method: "notifications/initialized", parameters: [:]), headers: [:])
        } catch let error as RPCError {
            // A stateless server that was slow to start has missed its chance, and gets another.
            guard try await discover(within: timeout) else { throw error }
        }
    }

    private static func mismatch(_ offered: JSON) -> ServerFailure {
        .misbehaved(how: "speaks revision \(offered), and Tenon speaks \(Revision.all.joined(separator: ", "))")
    }

    /// Asks to be told when the server's tools change.
    private func followChanges() {
        guard agreed.withLock({ $0.announcesChanges }) else { return }
        guard agreed.withLock({ $0.isStateless }) else { return (transport as? RemoteServer)?.listen() ?? () }
        send("subscriptions/listen", ["notifications": ["toolsListChanged": true]], id: "changes")
    }

    private func send(_ method: String, _ parameters: JSON.Object, id: JSON, headers: [String: String] = [:]) {
        var parameters = parameters
        var meta: JSON.Object = method == "tools/call" ? [MetaKey.progressToken: id] : [:]
        if agreed.withLock({ $0.isStateless }) {
            meta[MetaKey.version] = .string(Revision.stateless)
            meta[MetaKey.clientCapabilities] = [:]
            meta[MetaKey.clientInfo] = Revision.implementation
        }
        parameters["_meta"] = meta.isEmpty ? nil : .object(meta)
        transport.send(.request(id: id, method: method, parameters: .object(parameters)), headers: headers)
    }

    private func request(
        _ method: String, _ parameters: JSON.Object, headers: [String: String] = [:], timeout: Duration
    ) async throws -> JSON {
        try Task.checkCancellation()
        let (id, reply) = try inbox.expectReply()
        send(method, parameters, id: id, headers: headers)

        do {
            let result = try await withDeadline(.now + timeout.clampedForClock) { try await reply.first { _ in true } }
            guard let result else { throw ServerFailure.timedOut(timeout) }
            guard let result else { throw CancellationError() }
            return result
        } catch {
            inbox.settle(id, with: .failure(error))
            if method == "tools/call", !(error is RPCError) {
                transport.send(
                    .notification(method: "notifications/cancelled", parameters: ["requestId": id]), headers: [:])
            }
            throw error
        }
    }
}

/// What was settled when the connection opened.
private struct Agreement {
    var isStateless: Bool = true
    var hasTools: Bool = false
    var announcesChanges: Bool = false
    var instructions: String = ""

    /// Takes in the server's account of itself, which has one shape in every revision.
    mutating func adopt(_ result: JSON) {
        hasTools = result["capabilities"]?["tools"] != nil
        announcesChanges = result["capabilities"]?["tools"]?["listChanged"] == true
        instructions = result["instructions"]?.string ?? ""
    }
}
