public import FoundationEssentials

/// A reason that a model could not serve a request.
public enum LanguageModelError: LocalizedError, CustomDebugStringConvertible {
    case contextSizeExceeded(ContextSizeExceeded)
    case guardrailViolation(GuardrailViolation)
    case rateLimited(RateLimited)
    case unsupportedLanguageOrLocale(UnsupportedLanguageOrLocale)
    case refusal(Refusal)
    case unsupportedGenerationGuide(UnsupportedGenerationGuide)
    case unsupportedCapability(UnsupportedCapability)
    case unsupportedTranscriptContent(UnsupportedTranscriptContent)
    case timeout(Timeout)

    /// What happened.
    public var debugDescription: String {
        switch self {
        case .contextSizeExceeded(let details): details.debugDescription
        case .guardrailViolation(let details): details.debugDescription
        case .rateLimited(let details): details.debugDescription
        case .unsupportedLanguageOrLocale(let details): details.debugDescription
        case .refusal(let details): details.debugDescription
        case .unsupportedGenerationGuide(let details): details.debugDescription
        case .unsupportedCapability(let details): details.debugDescription
        case .unsupportedTranscriptContent(let details): details.debugDescription
        case .timeout(let details): details.debugDescription
        }
    }

    /// What happened.
    public var errorDescription: String? { debugDescription }
}

extension LanguageModelError {
    /// The request does not fit in the model's context.
    public struct ContextSizeExceeded: Sendable {
        /// The most tokens that fit.
        public var contextSize: Int
        /// The tokens that the request needs.
        public var tokenCount: Int
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(contextSize: Int, tokenCount: Int, debugDescription: String, metadata: [String: any Sendable] = [:])
        {
            self.contextSize = contextSize
            self.tokenCount = tokenCount
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// One of the app's guardrails refused the prompt or the output.
    public struct GuardrailViolation: Sendable {
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The model has too much work.
    public struct RateLimited: Sendable {
        /// When to try again, if that is known.
        public var resetDate: Date?
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(resetDate: Date? = nil, debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.resetDate = resetDate
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The model does not know the language.
    public struct UnsupportedLanguageOrLocale: Sendable {
        /// The language.
        public var languageCode: String?
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(languageCode: String? = nil, debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.languageCode = languageCode
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The model declined to answer.
    public struct Refusal: Sendable {
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.debugDescription = debugDescription
            self.metadata = metadata
        }

        var statedExplanation: String?

        /// Creates a refusal with the explanation to give for it.
        public init(explanation: String, debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.init(debugDescription: debugDescription, metadata: metadata)
            statedExplanation = explanation
        }
    }

    /// A schema or a mode cannot be enforced.
    public struct UnsupportedGenerationGuide: Sendable {
        /// The schema at fault, if one is.
        public var schemaName: String?
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(schemaName: String? = nil, debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.schemaName = schemaName
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The request needs something that the model cannot do.
    public struct UnsupportedCapability: Sendable {
        /// What the model lacks.
        public var capability: LanguageModelCapabilities.Capability
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(
            capability: LanguageModelCapabilities.Capability, debugDescription: String,
            metadata: [String: any Sendable] = [:]
        ) {
            self.capability = capability
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The transcript holds something that the model cannot read.
    public struct UnsupportedTranscriptContent: Sendable {
        /// The entries at fault.
        public var unsupportedContent: [Transcript.Entry]
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(
            unsupportedContent: [Transcript.Entry], debugDescription: String, metadata: [String: any Sendable] = [:]
        ) {
            self.unsupportedContent = unsupportedContent
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }

    /// The model took too long.
    public struct Timeout: Sendable {
        /// What happened.
        public var debugDescription: String
        /// Further details.
        public var metadata: [String: any Sendable]

        /// Creates the details.
        public init(debugDescription: String, metadata: [String: any Sendable] = [:]) {
            self.debugDescription = debugDescription
            self.metadata = metadata
        }
    }
}
