import TenonSDK

/// Objects, once, to an answer when the user asked for a change and no call has tried to make one.
///
/// The model may answer again. Made to change something, it changes the wrong thing.
struct OwedChangeCheck: Check {
    nonisolated(nonsending) func objection(to proposal: Proposal) async throws -> Objection? {
        guard proposal.isChosenAnswer, proposal.step.tools.contains(where: \.changesState),
            try await Self.isOwed(after: proposal)
        else { return nil }
        return Objection(
            subject: "a change that was asked for and not tried",
            message: """
                The user asked for a change, and no call has made it. Make exactly that change, or say that nothing \
                was changed and why.
                """,
            thought: "The user asked for a change, and no call has made it yet. I", invitesCall: true)
    }

    /// Whether a change was asked for that the tools might make, were they permitted to, and none was tried.
    static nonisolated(nonsending) func isOwed(after proposal: Proposal) async throws -> Bool {
        guard proposal.guards.checksChanges, let judge = proposal.judge,
            proposal.step.shownTools.contains(where: { $0.changesState || $0.sourceTraits.hasWithheldChanges }),
            case let tried = proposal.exchanges.filter(proposal.mayChange).map(\.call.toolName),
            case let unknown = proposal.step.shownTools.filter({ $0.effect == .unknown && tried.contains($0.name) }),
            Set(tried) == Set(unknown.map(\.name)),
            try await judge.findsChange(in: .message(of: proposal.result.transcript, presumingChange: false))
        else { return false }
        // A tool that does not say what it does may have been the try, unless it sounds harmless.
        for tool in unknown where try await judge.findsChange(in: .description(of: tool)) { return false }
        return true
    }
}
