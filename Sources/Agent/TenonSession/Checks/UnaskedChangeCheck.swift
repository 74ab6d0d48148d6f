import TenonSDK

/// Objects to a change when the user's message asks for none.
///
/// Led by a tool's name, a small model answers "What is left to do?" by ticking something off. In required mode the app
/// has asked for a call, so any may be made.
struct UnaskedChangeCheck: Check {
    nonisolated(nonsending) func objection(to proposal: Proposal) async throws -> Objection? {
        let changers = proposal.calls.filter(\.changesState).compactMap(\.tool)
        guard proposal.guards.checksChanges, !proposal.step.isRequired, !changers.isEmpty, let judge = proposal.judge,
            try await !judge.findsChange(in: .message(of: proposal.result.transcript, presumingChange: true))
        else { return nil }
        for tool in changers {
            if tool.effect == .unknown, try await !judge.findsChange(in: .description(of: tool)) { continue }
            return Objection(
                subject: "a change that was not asked for: \(tool.name)",
                message: """
                    The user asked for no change, so \(tool.name) was not run and nothing has changed. \
                    Answer, and ask if a change seems due.
                    """,
                thought: "The user asked for no change, and I have changed nothing. I must only",
                withheldTools: Set(proposal.step.tools.filter { $0.effect == .changes }.map(\.name) + [tool.name]))
        }
        return nil
    }
}
