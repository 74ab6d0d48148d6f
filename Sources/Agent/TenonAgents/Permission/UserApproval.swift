import Synchronization
package import TenonSession
import TenonSupport

/// What the user answers when asked to allow something.
package enum Answer: Sendable { case yes, no, always }

/// Puts a question about a subject to the user. The result is `nil` if there is nobody to ask.
package typealias Confirm =
    @Sendable (_ question: String, _ subject: String, _ offersAlways: Bool) async throws -> Answer?

/// Gets the user's approval for calls that change things: from flags, by asking, or by pausing the turn.
package final class UserApproval: Sendable {
    /// Shows the user a call, and gives their answer or, if there is nobody to ask, `nil`.
    package typealias Ask = @Sendable (LanguageModelSession.PendingCall) async throws -> Answer?

    private let approvesAll: Bool
    private let approvedTools: Set<String>
    private let pauses: Bool
    private let ask: Ask
    /// The tools that the user answered "always" for.
    private let trustedTools = Mutex<Set<String>>([])
    /// One question is open at a time, so that an answer belongs to the call shown last.
    private let floor = CallGate(capacity: 1)

    package init(approvesAll: Bool, tools: [String], pauses: Bool, ask: @escaping Ask) {
        self.approvesAll = approvesAll
        approvedTools = Set(tools)
        self.pauses = pauses
        self.ask = ask
    }

    /// A repeat needs a yes to that very call, which neither a flag nor "always" is.
    @Sendable package func decide(on call: LanguageModelSession.PendingCall) async throws
        -> LanguageModelSession.Approval
    {
        let tool = call.toolName
        if approvesAll || approvedTools.contains(tool) { return call.isRepeat ? .denyRepeat : .approve }
        try await floor.enter()
        defer { floor.leave() }
        if !call.isRepeat, trustedTools.withLock({ $0.contains(tool) }) { return .approve }
        if pauses { return .pause }
        switch try await ask(call) {
        case .always:
            trustedTools.withLock { _ = $0.insert(tool) }
            return .approve
        case .yes: return .approve
        case .no: return .deny
        case nil:
            return .deny(
                "\(tool) was not run: it changes things, and there is nobody to ask. Pass --yes-to \(tool), or --yes, to allow it."
            )
        }
    }
}
