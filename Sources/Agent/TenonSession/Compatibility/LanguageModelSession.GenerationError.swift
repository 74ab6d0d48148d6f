public import FoundationEssentials

extension LanguageModelSession {
    /// The errors of the first release of Apple's framework. Code that names them compiles, but a session throws their successors.
    @available(
        *, deprecated,
        message:
            "A session never throws this. Catch LanguageModelError, LanguageModelSession.Error or GeneratedContent.ParsingError."
    )
    public enum GenerationError: LocalizedError {
        /// What went wrong.
        public struct Context: Sendable {
            /// A description for a developer.
            public let debugDescription: String

            /// Creates a context.
            public init(debugDescription: String) { self.debugDescription = debugDescription }
        }

        /// A model's refusal.
        public typealias Refusal = LanguageModelError.Refusal

        case exceededContextWindowSize(Context)
        case guardrailViolation(Context)
        case rateLimited(Context)
        case unsupportedLanguageOrLocale(Context)
        case refusal(Refusal, Context)
        case unsupportedGuide(Context)
        case decodingFailure(Context)
        case assetsUnavailable(Context)
        case concurrentRequests(Context)
    }
}
