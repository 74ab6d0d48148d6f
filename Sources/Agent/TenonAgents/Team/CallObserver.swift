package import TenonSession

/// Watches over the calls of a team's agents, consulted ones included.
package struct CallObserver: Sendable {
    /// Runs before a call, and is told whether it changes something. Throwing `ToolFailure` refuses the call.
    let willCall: @Sendable (Transcript.ToolCall, _ changesState: Bool) async throws -> Void
    let didCall: @Sendable (Transcript.ToolCall, Transcript.ToolOutput) -> Void

    let didThink: @Sendable (Transcript.Reasoning) -> Void

    package init(
        willCall: @escaping @Sendable (Transcript.ToolCall, _ changesState: Bool) async throws -> Void,
        didCall: @escaping @Sendable (Transcript.ToolCall, Transcript.ToolOutput) -> Void = { _, _ in },
        didThink: @escaping @Sendable (Transcript.Reasoning) -> Void = { _ in }
    ) {
        self.willCall = willCall
        self.didCall = didCall
        self.didThink = didThink
    }
}
