import Synchronization
import TenonJSON
import TenonSession

/// The requests of one client. They run side by side, each can be cancelled, and plugins keep their state for it alone.
final class ClientSession: Sendable {
    /// Sends a notification to the client.
    typealias Notify = @Sendable (RPCMessage) -> Void
    /// Waits for a reply, if one is due. Cancelling the wait cancels the request.
    typealias Reply = @Sendable () async -> JSON?

    private struct State {
        var hasShakenHands: Bool = false
        var hasEnded: Bool = false
        /// The requests that have been neither answered nor withdrawn, by their ids.
        var running: [JSON: Task<JSON?, Never>] = [:]
        var listeners: Set<Task<Void, Never>> = []
        var lastUse = ContinuousClock.now
    }

    private static let largestBatch: Int = 256

    private let service: ToolService
    /// Over HTTP, a request that the client has withdrawn still awaits a response.
    private let isOverHTTP: Bool
    private let identity = ToolEnvironment.SessionIdentity()
    private let properties = SessionPropertyValues()
    private let state = Mutex(State())

    init(service: ToolService, isOverHTTP: Bool) {
        self.service = service
        self.isOverHTTP = isOverHTTP
    }

    /// Since when no request has run. It is `nil` while one does.
    var idleSince: ContinuousClock.Instant? { state.withLock { $0.running.isEmpty ? $0.lastUse : nil } }

    /// Cancels every request, each of which says so in its reply, and ends the announcements.
    func end() {
        let (requests, listeners) = state.withLock { state in
            state.hasEnded = true
            return (state.running.values, state.listeners)
        }
        for task in requests { task.cancel() }
        for task in listeners { task.cancel() }
    }

    /// Tells a client of a handshaking revision when the tools change, until the session ends or the task is cancelled.
    func announceChanges(through notify: @escaping Notify) async {
        let listener = Task {
            await service.watch {
                if state.withLock({ $0.hasShakenHands }) { notify(.toolsChanged(parameters: [:])) }
            }
        }
        state.withLock { if $0.hasEnded { listener.cancel() } else { $0.listeners.insert(listener) } }
        await listener.valueOrCancel
        state.withLock { _ = $0.listeners.remove(listener) }
    }

    /// Starts what a message asks for, in the order of arrival. At most `width` requests of a batch run at once.
    func receive(_ bytes: [UInt8], width: Int = .max, notify: @escaping Notify) -> Reply {
        do {
            let json = try JSON(parsing: bytes)
            // Revision 2025-03-26 lets a client send a batch.
            guard let batch = json.array, !batch.isEmpty else { return start(json, behind: nil, notify: notify) }
            guard batch.count <= Self.largestBatch else {
                return { .refusal(RPCError.invalidRequest, "A batch may have at most \(Self.largestBatch) messages.") }
            }
            let gate = CallGate(capacity: width)
            let started = batch.map { start($0, behind: gate, notify: notify) }
            return {
                let replies = await withTaskGroup { group in
                    for (index, reply) in started.enumerated() { group.addTask { (index, await reply()) } }
                    return await group.reduce(into: [JSON?](repeating: nil, count: started.count)) { $0[$1.0] = $1.1 }
                }
                .compactMap(\.self)
                return replies.isEmpty ? nil : .array(replies)
            }
        } catch {
            return { .refusal(RPCError.parseError, "The message is not JSON: \(error).") }
        }
    }

    private func start(_ json: JSON, behind gate: CallGate?, notify: @escaping Notify) -> Reply {
        switch RPCMessage(json) {
        case nil:
            return {
                .refusal(RPCError.invalidRequest, "This is not a JSON-RPC 2.0 request.", id: RPCMessage.id(of: json))
            }
        case .request(let id, let method, let parameters):
            guard let task = start(id: id, method: method, parameters: parameters, behind: gate, notify: notify) else {
                return { .refusal(RPCError.invalidRequest, "A request with this id is still running.", id: id) }
            }
            let withdrawal = isOverHTTP ? JSON.refusal(RPCError.cancelled, "The request was cancelled.", id: id) : nil
            return { await task.valueOrCancel ?? withdrawal }
        case .notification("notifications/cancelled", let parameters):
            state.withLock { state in parameters["requestId"].flatMap { state.running.removeValue(forKey: $0) } }?
                .cancel()
            return { nil }
        case .notification, .response:
            return { nil }
        }
    }

    private func start(id: JSON, method: String, parameters: JSON, behind gate: CallGate?, notify: @escaping Notify)
        -> Task<JSON?, Never>?
    {
        state.withLock { state in
            guard state.running[id] == nil else { return nil }
            if method == "initialize" { state.hasShakenHands = true }
            let request = ToolService.Request(
                id: id, method: method, parameters: parameters, followsHandshake: state.hasShakenHands
            ) {
                [self] message in self.state.withLock { if $0.running[id] != nil { notify(message) } }
            }
            state.running[id] = Task {
                let outcome = await outcome(of: request, behind: gate)
                return self.state.withLock { state in
                    state.lastUse = .now
                    return state.running.removeValue(forKey: id).map { _ in RPCMessage.response(id: id, outcome).json }
                }
            }
            return state.running[id]
        }
    }

    private func outcome(of request: ToolService.Request, behind gate: CallGate?) async -> Result<JSON, RPCError> {
        let unstarted = RPCError(code: RPCError.cancelled, "The request was cancelled before it ran.")
        do { try await gate?.enter() } catch { return .failure(unstarted) }
        defer { gate?.leave() }
        guard !state.withLock({ $0.hasEnded }) else { return .failure(unstarted) }
        let environment = ToolEnvironment(
            session: identity, turn: 0, request: HostServices(properties: properties).serve)
        return await ToolEnvironment.$current.withValue(environment) { await service.outcome(of: request) }
    }
}

extension Task where Failure == Never {
    /// The task's value. Cancelling the wait cancels the task.
    fileprivate var valueOrCancel: Success {
        get async { await withTaskCancellationHandler(operation: { await value }, onCancel: { cancel() }) }
    }
}
