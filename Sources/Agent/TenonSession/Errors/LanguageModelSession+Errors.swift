public import FoundationEssentials
public import TenonSDK
public import TenonSupport

extension LanguageModelSession {
    /// A misuse of a session.
    public enum Error: LocalizedError, CustomDebugStringConvertible {
        /// A session answers one prompt at a time.
        case concurrentRequests
        /// The transcript was written during a turn, other than through the history in a hook. The write was ignored.
        case transcriptMutationWhileResponding

        /// What happened, and what to do instead.
        public var errorDescription: String? {
            switch self {
            case .concurrentRequests:
                "The session is still responding. Wait for it, or use another session."
            case .transcriptMutationWhileResponding:
                "The transcript was changed during a response. Change it between turns, or write the history from a hook."
            }
        }

        /// What went wrong.
        public var debugDescription: String { errorDescription ?? "" }
    }

    /// An error that a tool threw, or that a hook threw before the tool ran.
    public struct ToolCallError: LocalizedError, CustomDebugStringConvertible {
        /// The tool that was called.
        public var tool: any Tool
        /// What was thrown.
        public var underlyingError: any Swift.Error

        /// Wraps a tool's error.
        public init(tool: any Tool, underlyingError: any Swift.Error) {
            self.tool = tool
            self.underlyingError = underlyingError
        }

        /// The tool's name and its error.
        public var errorDescription: String? { "The tool '\(tool.name)' failed: \(underlyingError.message)" }

        /// Which tool failed, and how.
        public var debugDescription: String { errorDescription ?? "" }
    }
}

extension TenonError.Code {
    /// Two tools in one request have the same name.
    public static let duplicateTool: Self = Self(rawValue: "duplicate_tool")
}

extension Error {
    /// The error as a sentence for a person.
    package var message: String { (self as? any LocalizedError)?.errorDescription ?? "\(self)" }
}
