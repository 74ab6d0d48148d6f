public import FoundationEssentials

/// An error that is shown to the model in place of a tool's output, so that it can try again or explain.
public struct ToolFailure: LocalizedError, Equatable, CustomStringConvertible {
    /// Ends the message of a call that was started, but that nobody saw finish.
    package static let unknownOutcome: String = "The outcome of this call is unknown: it may have taken effect."

    /// What went wrong and what would have been accepted, worded for the model.
    public let message: String

    /// Creates a failure with a message for the model.
    public init(_ message: String) { self.message = message }

    /// The message.
    public var description: String { message }
    /// The message.
    public var errorDescription: String? { message }
}
