import Synchronization

/// Has a server's tools listed again when it says that they have changed, one listing at a time.
final class ToolCatalog: Sendable {
    private struct State {
        var list: (@Sendable () async -> Void)?
        var latest: Task<Void, Never>?
        /// Whether a listing has yet to start, which then covers any further change.
        var isQueued: Bool = false
    }

    private let state = Mutex(State())

    func whenChanged(_ list: @escaping @Sendable () async -> Void) { state.withLock { $0.list = list } }

    func refresh() {
        state.withLock { state in
            guard let list = state.list, !exchange(&state.isQueued, with: true) else { return }
            state.latest = Task { [earlier = state.latest] in
                await earlier?.value
                self.state.withLock { $0.isQueued = false }
                await list()
            }
        }
    }

    /// Waits for a listing that is due, so that the step after a call sees the tools which it brought.
    func settle() async { await state.withLock { $0.latest }?.value }
}
