import TenonJSON
import TenonSDK

/// Objects to a round whose results the model has before it already.
///
/// A tool that only reads sits out one step, if there are others. Otherwise a model that insists gets its way, since a tool may give something
/// new each time, and the guards end such a loop.
struct RepeatCheck: Check {
    func objection(to proposal: Proposal) -> Objection? {
        // A skill's second call switches it off.
        guard !proposal.calls.contains(where: { $0.tool is any InstructingTool }) else { return nil }
        let earlier = proposal.calls.map { Self.results(of: $0.call, in: proposal) }
        // Results that differ show that calling again is of use.
        guard earlier.allSatisfy({ Set($0.map(\.description)).count == 1 }), let call = proposal.calls.first?.call,
            let result = earlier.first?.last
        else { return nil }
        let mayPause = proposal.step.tools.count > 1 && !proposal.mayChange(by: (call, result))
        let subject = "a repeat: \(call)"
        return result.isFailure
            ? Objection(
                subject: subject,
                message: "That call of \(call.toolName) has failed, and would fail again. Try another, or say so.",
                thought: "That call failed, and would fail again. Instead,", invitesCall: true)
            : Objection(
                subject: subject,
                message: "You have made that call of \(call.toolName) already. Go on from its result.",
                thought: "I already have the result of \(call.toolName). It shows",
                pausedTools: mayPause ? [call.toolName] : [])
    }

    /// What a call has given in this turn, since another that may have changed something.
    private static func results(of call: Transcript.ToolCall, in proposal: Proposal) -> [Transcript.ToolOutput] {
        func isSame(_ other: Transcript.ToolCall) -> Bool {
            other.toolName == call.toolName && other.arguments.json == call.arguments.json
        }
        // A history transform may have hidden a result, and then the model needs it again.
        let shown = proposal.result.transcript.lastTurn.completedCalls
        let lastChange = shown.lastIndex {
            !$0.output.isFailure && !isSame($0.call) && proposal.mayChange(by: $0)
        }
        return shown[(lastChange ?? 0)...].filter { isSame($0.call) }.map(\.output)
    }
}
