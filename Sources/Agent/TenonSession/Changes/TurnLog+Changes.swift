import TenonJSON
import TenonSDK

extension TurnLog {
    /// The changes of this turn, and of those that it is consulted by.
    var knownChanges: [ToolChange] { (state?.changes ?? []) + (parent?.log.knownChanges ?? []) }

    /// Records how a change stands. The turn that consulted this one answers for it too.
    func record(_ change: ToolChange) async throws {
        try await record(.changed(change))
        if let parent { try await parent.log.record(change.nested(under: parent.call)) }
        // This only keeps an outcome up to date. What an undo depends on is stored below.
        try? await tellObserver()
    }

    /// Throws unless the record is stored everywhere, so that the tool makes no change that could not be undone.
    func keep(undoRecord: JSON, for change: String) async throws {
        try await record(.keptUndo(change: change, undoRecord))
        if let parent { try await parent.log.keep(undoRecord: undoRecord, for: "\(parent.call)/\(change)") }
        try await tellObserver()
    }
}
