import Foundation
import TenonJSON
import TenonSession
import TenonSupport

/// A turn that ended without an answer, with what it had done by then.
struct FailedTurn: Error {
    let cause: any Error
    let turn: TurnState
    /// Where it can be resumed from, if anywhere.
    let file: URL?

    private var started: [TurnState.Call] { turn.calls.filter(\.wasStarted) }
    private var pending: TurnState.Call? { turn.calls.first(where: \.awaitsApproval) }

    /// What `--json` prints beside the error.
    var details: JSON {
        [
            "stop": cause is LanguageModelSession.Pause ? "paused" : nil,
            "calls": .array(started.map { $0.toolCall.json(output: $0.lastWord) }),
            "pending": pending?.toolCall.json(output: nil),
        ]
    }

    /// A line for each call that ran, and for any that waits. One can only approve what one has seen whole.
    var account: [String] {
        let ran = started.map { call in
            let isUnknown =
                call.lastWord.isFailure && call.lastWord.description.contains(/outcome (of this call )?is unknown/)
            let outcome = isUnknown ? "outcome unknown" : call.lastWord.isFailure ? "failed" : "done"
            return "  \(call.toolCall.spelling.excerpt(200)): \(outcome)"
        }
        return (ran.isEmpty ? [] : ["These calls ran, and were not undone:"] + ran)
            + (pending.map { ["Waiting: \($0.toolCall.spelling)"] } ?? [])
    }

    var remedy: String? {
        file.map { "To go on: tenon resume \($0.path.shellQuoted)" + (pending == nil ? "" : " --approve, or --deny") }
    }
}

extension Transcript.ToolCall {
    var spelling: String { "\(toolName) \(arguments.jsonString)" }
}
