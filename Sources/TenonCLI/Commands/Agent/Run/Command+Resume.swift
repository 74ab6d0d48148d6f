import Foundation
import TenonAgents
import TenonJSON
import TenonSession

extension Command {
    static let resume = Command(
        name: "resume", summary: "Go on with a turn that was paused, interrupted or failed.",
        operands: [Operand("FILE", "The conversation, as given to --session.")],
        flags: [approve, deny, callID, retry] + ConsoleConversation.flags + TurnReport.flags,
        notes: "A call that finished is never run again.\nExample: tenon resume talk.json --approve"
    ) { typed in
        guard !typed.has(approve) || !typed.has(deny) else {
            throw TenonError(.usage, "Give --approve or --deny, not both.")
        }
        let approval: LanguageModelSession.Approval? = typed.has(approve) ? .approve : typed.has(deny) ? .deny : nil
        let file = try SessionFile(URL(filePath: typed.operands[0]).absoluteURL)
        guard file.url.exists else { throw TenonError(cannot: "read \(file.url.path)", errno: ENOENT) }

        // Read before any wait for the file, since by its end another call may be waiting that the user has not seen.
        let decided = try typed.string(callID) ?? file.pendingCall()?.id

        // With nobody to ask, a call waits for the next resume, where a new run would refuse it.
        var arguments = typed
        if approval != nil || !Console.hasTerminalInput { arguments.set(UserApproval.pause) }
        let start = ContinuousClock.now
        let conversation = try await ConsoleConversation(arguments, file: file, resumes: true, deadlineFrom: start)
        let response = try await conversation.closing {
            try await conversation.turn {
                guard let turn = conversation.session.unfinishedTurn else {
                    throw TenonError(.nothingToResume, "\(file.url.path) has no unfinished turn.")
                }
                let waiting = turn.calls.first(where: \.awaitsApproval)
                if approval != nil, waiting == nil {
                    Console.note("No call waits for approval, so the turn just goes on.", style: .dim)
                } else if approval != nil, waiting?.id != decided {
                    Console.note("The call that you decided on waits no longer, and your decision holds for no other.")
                }
                return try await conversation.session.resume(
                    approval: waiting?.id == decided ? approval : nil,
                    repeatsUnknown: repeatsUnknown(in: turn, arguments),
                    generating: GeneratedContent.self)
            }
        }
        if !arguments.has(.json) {
            let answer = response.content.json
            Console.print(answer.string ?? answer.text(.spaced))
        }
        return TurnReport(response).show(conversation.arguments, file: file, since: start)
    }

    private static let approve = Flag("approve", "Let the call that waits run.")
    private static let deny = Flag("deny", "Refuse the call that waits, and tell the model so.")
    private static let callID = Flag("call", "Decide only on the call that has this id in --json.", value: "ID")
    private static let retry = Flag("retry", "Run again a call whose outcome is unknown.")

    /// Reports each call that may or may not have taken effect, and finds out whether the user wants it run again.
    private static func repeatsUnknown(in turn: TurnState, _ arguments: Arguments) async throws -> Bool {
        let unknown = turn.calls.filter(\.isOutcomeUnknown)
        for call in unknown {
            Console.note(
                "tenon: This call was interrupted, and its outcome is unknown: \(call.toolCall.spelling)",
                style: .failure)
        }
        guard !arguments.has(retry), unknown.contains(where: { $0.output == nil }) else { return arguments.has(retry) }
        return try await LineEditor.confirm("Run it again?", about: "It may have taken effect.", offersAlways: false)
            == .yes
    }
}
