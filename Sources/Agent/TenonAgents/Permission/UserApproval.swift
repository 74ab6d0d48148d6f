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
    private let approvesAll: Bool
    private let pauses: Bool
    private let approvedTools: Mutex<Set<String>>
    private let confirm: Confirm
    /// One question is open at a time, so that an answer belongs to the call shown last.
    private let floor = CallGate(capacity: 1)

    package init(approvesAll: Bool, tools: [String], pauses: Bool, confirm: @escaping Confirm) {
        self.approvesAll = approvesAll
        self.pauses = pauses
        self.confirm = confirm
        approvedTools = Mutex(Set(tools))
    }

    package func decide(on tool: String, arguments: GeneratedContent) async throws -> LanguageModelSession.Approval {
        try await floor.enter()
        defer { floor.leave() }
        if approvesAll || approvedTools.withLock({ $0.contains(tool) }) { return .approve }
        if pauses { return .pause }
        // The arguments are shown whole, since one can only agree to what one has seen.
        switch try await confirm("Allow \(tool)?", "\(tool) would change things: \(arguments.jsonString)", true) {
        case .always:
            approvedTools.withLock { _ = $0.insert(tool) }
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
