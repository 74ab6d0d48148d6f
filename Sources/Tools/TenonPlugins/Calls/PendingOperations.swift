import CTenon
import Dispatch
import Synchronization
import TenonJSON
import TenonSDK
import TenonSupport

/// Matches a plugin's messages with the operations that wait for them, so that each gets exactly one result.
final class PendingOperations: Sendable {
    private struct Pending {
        let continuation: CheckedContinuation<Completion, any Error>
        let timeout: Duration
        let request: ToolEnvironment.Request?
        let onProgress: ProgressObserver?
        var deadline: ContinuousClock.Instant
        /// Set once the host has given up, and waits only for the plugin to agree.
        var verdict: (any Error)?
        var services: [UInt64: Task<Void, Never>] = [:]
        /// The requests that a model is answering, and since when there have been any. That time is the turn's to limit.
        var questions: Set<UInt64> = []
        var waitStart: ContinuousClock.Instant = .now

        var isClockStopped: Bool { !questions.isEmpty && verdict == nil }
    }

    private struct State {
        var transport: (any Transport)?
        var pending: [UInt64: Pending] = [:]
        /// When the one timer fires. A timer for each call would cost more than a quick call does.
        var alarm: ContinuousClock.Instant?
        var endCause: String?
        var endWaiters: [CheckedContinuation<Void, Never>] = []
    }

    private static let alarms = DispatchQueue(label: "tenon.plugin.alarms")

    private let events: EventRelay
    private let grace: Duration
    private let lastID = Atomic<UInt64>(0)
    private let state = Mutex(State())

    init(events: EventRelay, grace: Duration) {
        self.events = events
        self.grace = grace
    }

    var hasEnded: Bool { state.withLock { $0.endCause != nil } }

    /// Sets where messages go. The reference is dropped when the plugin ends.
    func attach(_ transport: any Transport) { state.withLock { if $0.endCause == nil { $0.transport = transport } } }

    func perform(_ operation: Operation, timeout: Duration, request: ToolEnvironment.Request?) async throws
        -> Completion
    {
        try Task.checkCancellation()
        let id = lastID.add(1, ordering: .relaxed).newValue
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { continuation in
                let pending = Pending(
                    continuation: continuation, timeout: timeout, request: request,
                    onProgress: ProgressObserver.current, deadline: .now + timeout.clampedForClock)
                register(pending, as: id)?.send(.start(id: id, operation))
                if Task.isCancelled { giveUp(on: id, CancellationError()) }
            }
        } onCancel: {
            giveUp(on: id, CancellationError())
        }
    }

    /// Waits until the plugin is gone.
    func ending() async {
        await withCheckedContinuation { continuation in
            state.withLock { $0.endCause == nil ? $0.endWaiters.append(continuation) : continuation.resume() }
        }
    }

    @Sendable func receive(_ message: PluginMessage) {
        switch message {
        case .completed(let id, let completion):
            state.withLock { $0.pending.removeValue(forKey: id) }.map { finish($0, .success(completion)) }
        case .request(let id, let call, let method, let json):
            serve(id, for: call, method: method, json: json)
        case .progress(let id, let fraction, let text):
            guard let pending = state.withLock({ $0.pending[id] }) else { return }
            events.report(.progress, text, fraction: fraction >= 0 ? min(fraction, 1) : nil, also: pending.onProgress)
        case .log(let level, let text): events.report(Plugin.Event.Kind(level: level), text)
        case .fault(let text): events.report(.fault, text)
        case .printed(let line): events.report(printed: line)
        case .ended(let cause): end(cause: cause)
        }
    }

    // MARK: Results

    private func register(_ pending: Pending, as id: UInt64) -> (any Transport)? {
        state.withLock { state in
            if let cause = state.endCause {
                pending.continuation.resume(throwing: PluginConnection.Interruption.ended(cause: cause))
                return nil
            }
            state.pending[id] = pending
            setAlarm(&state, for: pending.deadline)
            return state.transport
        }
    }

    private func finish(_ pending: Pending, _ result: Result<Completion, any Error>) {
        for service in pending.services.values { service.cancel() }
        pending.continuation.resume(with: pending.verdict.map(Result.failure) ?? result)
    }

    private func end(cause: String) {
        let last = state.withLock { state in
            defer { state = State(endCause: state.endCause ?? cause) }
            return state
        }
        for pending in last.pending.values {
            finish(pending, .failure(PluginConnection.Interruption.ended(cause: cause)))
        }
        for waiter in last.endWaiters { waiter.resume() }
    }

    // MARK: Deadlines

    private func giveUp(on id: UInt64, _ verdict: any Error) {
        let abandoned: (Pending, (any Transport)?)? = state.withLock { state in
            guard var pending = state.pending[id] else { return nil }
            // Said again, since the first cancellation may have overtaken its call.
            guard pending.verdict == nil else { return (pending, state.transport) }
            pending.verdict = verdict
            pending.deadline = .now + grace
            state.pending[id] = pending
            setAlarm(&state, for: pending.deadline)
            return (pending, state.transport)
        }
        guard let (pending, transport) = abandoned else { return }
        transport?.send(.cancel(id: id))
        for service in pending.services.values { service.cancel() }
    }

    private func setAlarm(_ state: inout State, for deadline: ContinuousClock.Instant) {
        guard deadline < state.alarm ?? deadline + .seconds(1) else { return }
        state.alarm = deadline
        Self.alarms.asyncAfter(deadline: .now() + max((deadline - .now).seconds, 0)) { [weak self] in
            self?.ring(for: deadline)
        }
    }

    private func ring(for alarm: ContinuousClock.Instant) {
        let (overdue, transport): ([UInt64: Pending], (any Transport)?) = state.withLock { state in
            guard state.alarm == alarm else { return ([:], nil) }
            state.alarm = nil
            let now: ContinuousClock.Instant = .now
            if let next = state.pending.values.map(\.deadline).filter({ $0 > now }).min() {
                setAlarm(&state, for: next)
            }
            return (state.pending.filter { $0.value.deadline <= now && !$0.value.isClockStopped }, state.transport)
        }
        for (id, pending) in overdue {
            if pending.verdict == nil {
                giveUp(on: id, PluginConnection.Interruption.timedOut(pending.timeout))
            } else {
                transport?.stop(cause: "was stopped, because it did not end a call that was cancelled")
            }
        }
    }

    // MARK: Requests

    private func serve(_ id: UInt64, for call: UInt64, method: String, json: String) {
        let json = events.scrub(json)
        let refused: (any Transport)? = state.withLock { state in
            guard let pending = state.pending[call], pending.verdict == nil else { return state.transport }
            if method == HostServices.Method.ask.rawValue {
                if pending.questions.isEmpty { state.pending[call]?.waitStart = .now }
                state.pending[call]?.questions.insert(id)
            }
            state.pending[call]?.services[id] = Task.detached { [transport = state.transport] in
                let answer = await Completion(answering: method, json: json, with: pending.request)
                self.state.withLock { self.endRequest(id, for: call, in: &$0) }
                transport?.send(.reply(request: id, answer))
            }
            return nil
        }
        refused?.send(.reply(request: id, .callEnded))
    }

    private func endRequest(_ id: UInt64, for call: UInt64, in state: inout State) {
        guard var pending = state.pending[call] else { return }
        pending.services[id] = nil
        if pending.questions.remove(id) != nil, pending.questions.isEmpty, pending.verdict == nil {
            pending.deadline += .now - pending.waitStart
            setAlarm(&state, for: pending.deadline)
        }
        state.pending[call] = pending
    }
}
