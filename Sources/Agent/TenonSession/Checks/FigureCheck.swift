import TenonSDK

/// Objects, once, to an answer with a figure that no instruction, prompt or result gives.
struct FigureCheck: Check {
    func objection(to proposal: Proposal) -> Objection? {
        guard proposal.guards.rechecksAnswers, proposal.isChosenAnswer, !proposal.unsupportedFigures.isEmpty else {
            return nil
        }
        // Looking for a figure must change nothing, and nor may it do again what may have been a change.
        let used = Set(proposal.exchanges.map(\.call.toolName))
        let risky = proposal.step.tools.filter { $0.changesState || ($0.effect == .unknown && used.contains($0.name)) }
        // A change that is still to come may need the figure, so its tool only waits a step.
        let (names, hasChanged) = (Set(risky.map(\.name)), risky.contains { used.contains($0.name) })
        return Objection(
            subject: "a figure that no source has",
            message: """
                You were about to answer with \(proposal.unsupportedFigures.joined(separator: ", ")), which no result \
                gives. Get that with a tool that only reads, or say that you could not.
                """,
            thought: "I must not guess a figure, and a tool must do any arithmetic. So I will call", invitesCall: true,
            pausedTools: names, withheldTools: hasChanged ? names : [])
    }
}
