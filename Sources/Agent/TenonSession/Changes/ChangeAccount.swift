package import TenonJSON
import TenonSupport

/// The host's own word on what a turn changed.
package struct ChangeAccount: Sendable {
    package let changes: [ToolChange]
    /// Whether the user asked for a change, and no call tried to make one.
    let leftChangeUntried: Bool

    package init(_ changes: [ToolChange], leftChangeUntried: Bool = false) {
        self.changes = changes
        self.leftChangeUntried = leftChangeUntried && changes.isEmpty
    }

    /// Whether a change was asked for or tried, and in the end not made.
    package var leftChangeUnmade: Bool { leftChangeUntried || !changes.indices.allSatisfy(isMadeUpFor) }

    /// An attempt is made up for by the same call's success, unless that was overwritten first, or by a later try.
    private func isMadeUpFor(at position: Int) -> Bool {
        let attempt = changes[position]
        let standing = changes[...position].last { $0.outcome == .made && $0.hasSubject(of: attempt) }
        return standing?.isSame(as: attempt.toolName, attempt.arguments) == true
            || changes[(position + 1)...].contains { $0.outcome == .made && $0.isAnotherTry(at: attempt) }
    }

    /// A line for each change. There are none if nothing was asked for or tried.
    package var lines: [String] {
        guard !leftChangeUntried else { return ["Nothing was changed, although a change was asked for."] }
        return changes.map { change in
            let title = change.outcome == .unknown ? "outcome unknown" : change.outcome.rawValue
            return "Change \(title): \(change.summary)" + (change.reason.map { ": \($0.excerpt(200))" } ?? "")
        }
    }

    package var json: JSON { .array(changes.map(\.report)) }
}
