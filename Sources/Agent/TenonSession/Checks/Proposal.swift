import TenonSDK

/// A model's calls or answer, with all that a check may look at.
struct Proposal {
    typealias Exchange = (call: Transcript.ToolCall, output: Transcript.ToolOutput)

    let step: Step
    let result: Step.Result
    let guards: LoopGuards
    /// What the turn has run so far.
    var exchanges: [Exchange]
    /// The answer's figures that no source bears out.
    var unsupportedFigures: [String] = []
    /// There is none where no further request may be made.
    var judge: Judge?

    init(_ result: Step.Result, of step: Step, guards: LoopGuards) {
        self.step = step
        self.result = result
        self.guards = guards
        exchanges = result.transcript.lastTurn.completedCalls
    }

    /// The valid calls. There are none in an answer.
    var calls: [CheckedCall] {
        if case .calls(let calls) = result.outcome { calls.filter { $0.refusal == nil } } else { [] }
    }

    /// Whether it is a whole answer, where the model could have called a tool instead.
    var isChosenAnswer: Bool {
        if case .answer = result.outcome { !result.reply.wasCutOff && !step.tools.isEmpty } else { false }
    }

    /// A call of a tool that is not there changes nothing, unless it ran under an earlier profile.
    func mayChange(by exchange: Exchange) -> Bool {
        step.shownTools.first { $0.name == exchange.call.toolName }.map { $0.effect != .reads }
            ?? !exchange.output.isFailure
    }
}
