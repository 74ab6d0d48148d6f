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
        /// The requests that have been neither answered nor cancelled, by their ids.
        var running: [JSON: Task<JSON?, Never>] = [:]
    }

    private let service: ToolService
    private let identity = ToolEnvironment.SessionIdentity()
    private let properties = SessionPropertyValues()
    private let state = Mutex(State())

    init(service: ToolService) { self.service = service }

    /// Cancels every request.
    func cancel() { for task in state.withLock({ $0.running.values }) { task.cancel() } }

    /// Tells a client of a handshaking revision when the tools change, until the task is cancelled.
    func announceChanges(through notify: Notify) async {
        await service.watch {
            if state.withLock({ $0.hasShakenHands }) { notify(.toolsChanged(parameters: [:])) }
        }
    }

    /// Starts what a message asks for, in the order of arrival.
    func receive(_ bytes: [UInt8], notify: @escaping Notify) -> Reply {
        do {
            let json = try JSON(parsing: bytes)
            // Revision 2025-03-26 lets a client send a batch.
            guard let batch = json.array, !batch.isEmpty else { return start(json, notify: notify) }
            let started = batch.map { start($0, notify: notify) }
            return {
                var replies: [JSON] = []
                for reply in started { if let json = await reply() { replies.append(json) } }
                return replies.isEmpty ? nil : .array(replies)
            }
        } catch {
            return { .refusal(RPCError.parseError, "The message is not JSON: \(error).") }
        }
    }

    private func start(_ json: JSON, notify: @escaping Notify) -> Reply {
        switch RPCMessage(json) {
        case nil:
            return {
                .refusal(RPCError.invalidRequest, "This is not a JSON-RPC 2.0 request.", id: RPCMessage.id(of: json))
            }
        case .request(let id, let method, let parameters):
            guard let task = start(id: id, method: method, parameters: parameters, notify: notify) else {
                return { .refusal(RPCError.invalidRequest, "A request with this id is still running.", id: id) }
            }
            return {
                await withTaskCancellationHandler {
                    await task.value
                } onCancel: {
                    task.cancel()
                }
            }
        case .notification("notifications/cancelled", let parameters):
            state.withLock { state in parameters["requestId"].flatMap { state.running.removeValue(forKey: $0) } }?
                .cancel()
            return { nil }
        case .notification, .response:
            return { nil }
        }
    }

    private func start(id: JSON, method: String, parameters: JSON, notify: @escaping Notify) -> Task<JSON?, Never>? {
        state.withLock { state in
            guard state.running[id] == nil else { return nil }
            if method == "initialize" { state.hasShakenHands = true }
            let request = ToolService.Request(
                id: id, method: method, parameters: parameters, followsHandshake: state.hasShakenHands
            ) {
                [self] message in self.state.withLock { if $0.running[id] != nil { notify(message) } }
            }
            let environment = ToolEnvironment(
                session: identity, turn: 0, request: HostServices(properties: properties).serve)
            state.running[id] = Task {
                let outcome = await ToolEnvironment.$current.withValue(environment) {
                    await service.outcome(of: request)
                }
                let wasRunning = self.state.withLock { $0.running.removeValue(forKey: id) != nil }
                return wasRunning && !Task.isCancelled ? RPCMessage.response(id: id, outcome).json : nil
            }
            return state.running[id]
        }
    }
}
