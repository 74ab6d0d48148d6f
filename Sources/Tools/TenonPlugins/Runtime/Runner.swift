import Dispatch
import Synchronization
import TenonSupport

/// Runs one session of a plugin in this process. A worker is a runner with a socket in front of it.
final class Runner: Transport {
    private struct State {
        var code: (any PluginCode)?
        var instance: (any PluginInstance)?
        var threading = Threading.serial
        /// Whether each running call has been cancelled.
        var calls: [UInt64: Bool] = [:]
        var replies: [UInt64: @Sendable (Completion) -> Void] = [:]
        var lastRequest: UInt64 = 0
    }

    /// The ids that a plugin sees hold the runner's number above the host's own id.
    private static let operationBits: UInt64 = 36
    private static let lastNumber = Atomic<UInt64>(0)
    private static let all = Mutex<[UInt64: Runner]>([:])

    let emit: @Sendable (PluginMessage) -> Void
    private let session: UInt64 = lastNumber.add(1, ordering: .relaxed).newValue << operationBits
    private let state = Mutex(State())
    /// A queue of its own always gets a thread, so a plugin that blocks never holds up the cooperative pool.
    private let queue = DispatchQueue(label: "tenon.plugin")
    private let entered = DispatchGroup()

    init(emit: @escaping @Sendable (PluginMessage) -> Void) {
        self.emit = emit
        Self.all.withLock { $0[session] = self }
    }

    /// The runner that issued a session's or a call's id, unless it has finished.
    static func owning(_ id: UInt64) -> Runner? {
        all.withLock { $0[(id >> operationBits) << operationBits] }
    }

    func send(_ message: HostMessage) {
        switch message {
        case .start(let id, .call(let tool, let arguments)):
            startCall(session | id, tool: tool, arguments: arguments)
        case .start(let id, let operation):
            queue.async { self.emit(.completed(id: id, self.perform(operation, id: id))) }
        case .cancel(let id):
            cancel(session | id)
        case .reply(let request, let answer):
            state.withLock { $0.replies.removeValue(forKey: request) }?(answer)
        }
    }

    /// Code in this process cannot be stopped, so its session is abandoned and never closed.
    func stop(cause: String) {
        Self.all.withLock { $0[session] = nil }
        emit(.ended(cause: cause))
    }

    private func perform(_ operation: Operation, id: UInt64) -> Completion {
        do {
            switch operation {
            case .load(let path):
                let code: any PluginCode = try loadCode(at: path)
                state.withLock { $0.code = code }
                return Completion(body: code.manifest)
            case .open(let settings, let threading):
                let instance = try state.withLock { $0.code }?.open(session: session | id, settings: settings)
                state.withLock { ($0.instance, $0.threading) = (instance, threading) }
            case .close:
                entered.wait()
                state.withLock { $0.calls.isEmpty ? $0.instance.take() : nil }?.close()
            case .call:
                break
            }
            return Completion()
        } catch {
            return .failure("\(error)")
        }
    }

    private func startCall(_ call: UInt64, tool: String, arguments: String) {
        let (instance, threading) = state.withLock { state in
            state.calls[call] = false
            return (state.instance, state.threading)
        }
        guard let instance else { return complete(call, .failure("The plugin is closed.")) }
        let enter: @Sendable () -> Void = { instance.call(call, tool: tool, arguments: arguments) }
        switch threading {
        case .serial: queue.async(execute: enter)
        case .concurrent: DispatchQueue(label: "tenon.plugin.call").async(group: entered, execute: enter)
        case .inline:
            entered.enter()
            enter()
            entered.leave()
        }
    }

    private func cancel(_ call: UInt64) {
        let instance: (any PluginInstance)? = state.withLock { state in
            guard state.calls[call] == false, let instance = state.instance else { return nil }
            state.calls[call] = true
            entered.enter()
            return instance
        }
        guard let instance else { return }
        DispatchQueue(label: "tenon.plugin.cancel").async {
            instance.cancel(call)
            self.entered.leave()
        }
    }

    // MARK: Services for the plugin

    func complete(_ call: UInt64, _ completion: Completion) {
        guard state.withLock({ $0.calls.removeValue(forKey: call) }) != nil else {
            return emit(.fault("A call was completed twice, or with an id that it was not given."))
        }
        emit(.completed(id: call - session, completion))
    }

    func isCancelled(_ call: UInt64) -> Bool {
        state.withLock { $0.calls[call] ?? true }
    }

    func reportProgress(of call: UInt64, fraction: Double, _ message: String) {
        emit(.progress(id: call - session, fraction: fraction, message))
    }

    func request(for call: UInt64, method: String, json: String, reply: @escaping @Sendable (Completion) -> Void) {
        let id = state.withLock { state in
            state.lastRequest += 1
            state.replies[state.lastRequest] = reply
            return state.lastRequest
        }
        emit(.request(id: id, call: call - session, method: method, json: json))
    }
}
