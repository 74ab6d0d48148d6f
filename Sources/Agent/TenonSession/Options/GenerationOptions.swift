/// How a model generates. An option left `nil` takes the profile's value, and then the model's default.
public struct GenerationOptions: Sendable, Equatable {
    /// How each token is chosen. Without this or a temperature, the model or its server decides.
    public var samplingMode: SamplingMode?
    /// How far to flatten the model's probabilities. At 0 the likeliest token is always chosen.
    public var temperature: Double?
    /// The most tokens that one request may generate.
    public var maximumResponseTokens: Int?
    /// Fixes the draws of a model that samples of its own accord.
    package var seed: UInt64?
    /// Whether the model may, must or must not call tools.
    public var toolCallingMode: ToolCallingMode?
    package var tuning = SamplingTuning()

    /// Creates options.
    public init(
        samplingMode: SamplingMode? = nil, temperature: Double? = nil, maximumResponseTokens: Int? = nil,
        toolCallingMode: ToolCallingMode? = nil
    ) {
        self.samplingMode = samplingMode
        self.temperature = temperature
        self.maximumResponseTokens = maximumResponseTokens
        self.toolCallingMode = toolCallingMode
    }

    /// Creates options, with the older label for the sampling mode.
    public init(sampling: SamplingMode?, temperature: Double? = nil, maximumResponseTokens: Int? = nil) {
        self.init(samplingMode: sampling, temperature: temperature, maximumResponseTokens: maximumResponseTokens)
    }

    /// The older spelling of ``samplingMode``.
    public var sampling: SamplingMode? {
        get { samplingMode }
        set { samplingMode = newValue }
    }

    func falling(backOn other: GenerationOptions) -> GenerationOptions {
        var options = GenerationOptions(
            samplingMode: samplingMode ?? other.samplingMode, temperature: temperature ?? other.temperature,
            maximumResponseTokens: maximumResponseTokens ?? other.maximumResponseTokens,
            toolCallingMode: toolCallingMode ?? other.toolCallingMode)
        options.seed = seed ?? other.seed
        options.tuning = tuning == SamplingTuning() ? other.tuning : tuning
        return options
    }
}

extension GenerationOptions {
    /// How each token is chosen from the model's probabilities.
    public struct SamplingMode: Sendable, Equatable {
        /// The modes, for a model to switch over.
        public enum Kind: Sendable, Equatable {
            case greedy
            case randomTopK(Int, seed: UInt64?)
            case randomProbabilityThreshold(Double, seed: UInt64?)
        }

        /// Which mode this is.
        public let kind: Kind
        /// Whether the number of candidates is Tenon's own choice, which a server need not hear of.
        package var isCountImplied: Bool = false

        /// Draws at any temperature. From all tokens, and not the likeliest 50, a hot small model never ends a string.
        package static func random(seed: UInt64?) -> Self {
            Self(kind: .randomTopK(50, seed: seed), isCountImplied: true)
        }

        /// Always takes the likeliest token.
        public static var greedy: Self { Self(kind: .greedy) }

        /// Draws from a number of the likeliest tokens.
        public static func random(top count: Int, seed: UInt64? = nil) -> Self {
            Self(kind: .randomTopK(count, seed: seed))
        }

        /// Draws from the likeliest tokens whose probabilities add up to a threshold.
        public static func random(probabilityThreshold: Double, seed: UInt64? = nil) -> Self {
            Self(kind: .randomProbabilityThreshold(probabilityThreshold, seed: seed))
        }
    }

    /// Whether the model may call tools. It is enforced in the token mask, and again before any tool runs.
    public struct ToolCallingMode: Sendable, Equatable {
        /// The modes, for a model to switch over.
        public enum Kind: String, Sendable, CaseIterable {
            case allowed, disallowed, required
        }

        /// Which mode this is.
        public let kind: Kind
        let toolName: String?

        package init(kind: Kind, toolName: String? = nil) {
            self.kind = kind
            self.toolName = toolName
        }

        /// The model calls tools or answers, as it sees fit.
        public static var allowed: Self { Self(kind: .allowed) }

        /// The model can only answer.
        public static var disallowed: Self { Self(kind: .disallowed) }

        /// The model can only call tools, until a hook changes the mode, a tool throws, or it calls ``FinalAnswerTool``.
        public static var required: Self { Self(kind: .required) }

        /// Like ``required``, for one tool alone.
        public static func requiring(_ toolName: String) -> Self { Self(kind: .required, toolName: toolName) }
    }
}
