public import FoundationEssentials

extension GeneratedContent {
    /// Content that is not JSON, is cut off, or does not have the shape of the type that it was read as.
    public struct ParsingError: LocalizedError, CustomDebugStringConvertible {
        /// The text that could not be read.
        public var rawContent: String
        /// The failure behind this one, if any.
        public var underlyingError: (any Error)?
        /// What was wrong.
        public var debugDescription: String

        /// Creates an error for some text.
        public init(rawContent: String, underlyingError: (any Error)? = nil, debugDescription: String) {
            self.rawContent = rawContent
            self.underlyingError = underlyingError
            self.debugDescription = debugDescription
        }

        /// What was wrong.
        public var errorDescription: String? { debugDescription }
    }
}
