/// What happens to the transcript when a turn throws or is cancelled.
public struct TranscriptErrorHandlingPolicy: Sendable, Hashable {
    let preserves: Bool

    /// The whole turn is undone, its prompt included. This is the default.
    public static var revertTranscript: Self { Self(preserves: false) }

    /// The entries so far are kept, perhaps with calls that have no output.
    public static var preserveTranscript: Self { Self(preserves: true) }
}
