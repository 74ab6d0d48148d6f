import Synchronization
package import TenonJSON

/// What a session offers a tool during one call. A plugin reaches it through the ABI's generic request.
package struct ToolEnvironment: Sendable {
    /// Lives exactly as long as one session, so that state kept for the session can be keyed by it, weakly.
    package final class SessionIdentity: Sendable {
        private let farewells = Mutex<[@Sendable () -> Void]>([])

        package init() {}

        deinit { for farewell in farewells.withLock({ $0 }) { farewell() } }

        /// Runs `farewell` once the session is gone.
        package func whenEnded(_ farewell: @escaping @Sendable () -> Void) {
            farewells.withLock { $0.append(farewell) }
        }
    }

    /// Serves one of the host's methods:
    ///
    /// | Method | Takes | Gives |
    /// |---|---|---|
    /// | `property.get` | `{"name"}`, or `{}` for all | the value (`null` if unset), or an object of all that are set |
    /// | `property.set` | `{"name", "value"}` | `null` |
    /// | `session.ask` | `{"prompt", "instructions"?}` | a child session's answer, as a string |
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
