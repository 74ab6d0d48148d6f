public import TenonSDK

extension SessionPropertyValues {
    /// The session's transcript, after its instructions.
    ///
    /// A write is permanent and seen by every profile. During a turn only a hook may write: any other write is ignored,
    /// and the turn fails with ``LanguageModelSession/Error/transcriptMutationWhileResponding``.
    public var history: Transcript.HistoryView {
        get { self[HistoryAccess.self].session?.transcript.history ?? [] }
        set {
            guard let session = self[HistoryAccess.self].session else { return }
            session.editTranscript(duringTurn: HistoryAccess.writer === session.identity) { $0.history = newValue }
        }
    }
}

/// Leads from a session's properties back to the session, and knows when its history may be written.
struct HistoryAccess: SessionPropertyKey {
    static let name: String = HostServices.historyProperty
    static var defaultValue: HistoryAccess { HistoryAccess() }

    /// The session whose hook is running on this task.
    @TaskLocal fileprivate static var writer: ToolEnvironment.SessionIdentity?

    weak var session: LanguageModelSession?

    nonisolated(nonsending) static func writing(
        _ session: LanguageModelSession, _ hook: nonisolated(nonsending) () async throws -> Void
    ) async rethrows {
        try await $writer.withValue(session.identity) { try await hook() }
    }
}
