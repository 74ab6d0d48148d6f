package import Foundation
package import TenonJSON
package import TenonSession
import TenonSupport

/// A turn that ended without an answer, with what it had done by then.
package struct FailedTurn: Error {
    package let cause: any Error
    package let turn: TurnState
    /// Where it can be resumed from, if anywhere.
    package let file: URL?

    private var started: [TurnState.Call] { turn.calls.filter(\.wasStarted) }

    /// The call that waits for approval.
    package var pending: TurnState.Call? { turn.calls.first(where: \.awaitsApproval) }

    /// What `--json` prints beside the error.
    package var details: JSON {
        var waiting = pending?.toolCall.json(output: nil).object
        waiting?["id"] = pending.map { .string($0.id) }
        waiting?["preview"] = pending?.preview.map { .string($0.text) }
        return [
            "stop": cause is LanguageModelSession.Pause ? "paused" : nil,
            "calls": .array(started.map { $0.toolCall.json(output: $0.lastWord) }),
            "changes": ChangeAccount(turn.changes).json, "pending": waiting.map(JSON.object),
        ]
    }

    /// A line for each call that ran, and for each other change: one that was refused, or a consulted agent's.
    package var account: [String] {
        let ran = started.map { call in
            let outcome =
                call.lastWord.leavesOutcomeUnknown ? "outcome unknown" : call.lastWord.isFailure ? "failed" : "done"
            return "  \(call.toolCall.spelling.excerpt(200)): \(outcome)"
        }
        let others = turn.changes.filter { change in !started.contains { $0.id == change.id } }
        return (ran.isEmpty ? [] : ["These calls ran, and were not undone:"] + ran) + ChangeAccount(others).lines
    }
}

extension Transcript.ToolCall {
    package var spelling: String { "\(toolName) \(arguments.jsonString)" }
}
