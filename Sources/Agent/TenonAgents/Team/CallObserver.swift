package import TenonSession

/// Watches over the calls of a team's agents, consulted ones included.
package struct CallObserver: Sendable {
    package let approver: LanguageModelSession.Approver
    let willCall: @Sendable (Transcript.ToolCall) -> Void
    let didCall: @Sendable (Transcript.ToolCall, Transcript.ToolOutput) -> Void
    let didThink: @Sendable (Transcript.Reasoning) -> Void

    package init(
        approver: @escaping LanguageModelSession.Approver,
        willCall: @escaping @Sendable (Transcript.ToolCall) -> Void = { _ in },
        didCall: @escaping @Sendable (Transcript.ToolCall, Transcript.ToolOutput) -> Void = { _, _ in },
        didThink: @escaping @Sendable (Transcript.Reasoning) -> Void = { _ in }
    ) {
        self.approver = approver
        self.willCall = willCall
        self.didCall = didCall
        self.didThink = didThink
    }
}
