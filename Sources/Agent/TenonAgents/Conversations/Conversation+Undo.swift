package import TenonSession
import TenonSupport

extension Conversation {
    /// The identifier of the last turn that left a trace: an answer, or calls that ran.
    package var lastTurnID: String? {
        session.unfinishedTurn.flatMap { $0.hasRunCalls ? $0.prompt.id : nil }
            ?? session.transcript.last(where: \.isPrompt)?.id
    }

    /// Reverts what a turn changed, newest first. What its tool refuses to revert can be tried again later.
    package func revert(turn id: String) async throws -> [ToolChange.Reversal] {
        guard var turn = try storage.history.turn(id) else { return [] }
        let reversals = try await session.undo(turn.changes) { change in
            (team.member(named: change.profile) ?? team.members[0]).tools
        } didUndo: { change in
            turn.changes = turn.changes.map { $0.id == change.id ? change : $0 }
            try await offPool { [storage, turn] in try storage.history.save(turn) }
        }
        if !turn.canUndo { try storage.history.close(turn) }
        return reversals
    }

    /// Removes a turn from the conversation if it is the last, and returns whether it did.
    @discardableResult
    package func forget(turn id: String) async throws -> Bool {
        guard lastTurnID == id else { return false }
        return try await edit {
            let wasUnfinished = session.unfinishedTurn.take()?.prompt.id == id
            return session.transcript.last(where: \.isPrompt)?.id == id ? team.undoTurn(in: session) : wasUnfinished
        }
    }

    /// Throws if a turn made a change that nothing can revert, which asking its question again might make twice.
    package func requireReversible(turn id: String) throws {
        guard let change = try storage.history.turn(id)?.changes.first(where: \.isLasting) else { return }
        throw TenonError(
            .invalidInput,
            "The question was not asked again, since this cannot be reverted and might be done twice: \(change.summary)"
        )
    }
}
