public import FoundationEssentials

/// A mistake in an evaluation itself.
public enum EvaluationError: LocalizedError, Equatable {
    /// One sample got two metrics of this name.
    case duplicateMetricName(String)
    /// Tool calls were to be checked, but the subject has no transcript.
    case missingTranscript

    /// What is wrong, and what to do instead.
    public var errorDescription: String? {
        switch self {
        case .duplicateMetricName(let name): "Two evaluators report the metric '\(name)'. Rename one."
        case .missingTranscript: "The subject has no transcript to find tool calls in. Pass the session's."
        }
    }
}
