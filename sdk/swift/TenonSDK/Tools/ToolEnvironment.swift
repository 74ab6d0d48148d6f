import Synchronization
package import TenonJSON

/// What a session offers a tool during one call. A plugin reaches it through the ABI's generic request.
package struct ToolEnvironment: Sendable {
    /// Lives exactly as long as one session, so that state kept for the session can be keyed by it, weakly.
    package final class SessionIdentity: Sendable {
        private let endHandlers = Mutex<[@Sendable () -> Void]>([])

        package init() {}

        deinit { for handler in endHandlers.withLock({ $0 }) { handler() } }

        /// Runs `handler` once the session is gone.
        package func whenEnded(_ handler: @escaping @Sendable () -> Void) {
            endHandlers.withLock { $0.append(handler) }
        }
    }

    /// Serves one of the methods of ``HostServices``.
    package typealias Request = @Sendable (_ method: String, _ parameters: JSON) async throws -> JSON

    /// The environment of the call in progress, or `nil` outside a session.
    @TaskLocal package static var current: ToolEnvironment?

    package let session: SessionIdentity
    /// Counts the session's turns.
    package let turn: Int
    package let request: Request

    package init(session: SessionIdentity, turn: Int, request: @escaping Request) {
        self.session = session
        self.turn = turn
        self.request = request
    }
}
