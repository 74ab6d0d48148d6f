import TenonSDK

/// What a model can do beyond answering in text.
public struct LanguageModelCapabilities: Sendable, Hashable {
    /// One thing that a model can do.
    public struct Capability: Sendable, Hashable, CustomStringConvertible {
        /// The capability in words.
        public let description: String

        /// Calls tools.
        public static let toolCalling: Self = Self(description: "tool calling")
        /// Generates values that satisfy a schema.
        public static let guidedGeneration: Self = Self(description: "guided generation")
        /// Reasons before it acts.
        public static let reasoning: Self = Self(description: "reasoning")
        /// Reads images.
        public static let vision: Self = Self(description: "images")
    }

    private let members: Set<Capability>

    /// Lists what a model can do.
    public init(_ capabilities: [Capability]) { members = Set(capabilities) }

    /// Whether the model can do this.
    public func contains(_ capability: Capability) -> Bool { members.contains(capability) }
}

extension LanguageModelExecutorGenerationRequest {
    package func requireCapabilities(of model: some LanguageModel) throws {
        let needs: KeyValuePairs<LanguageModelCapabilities.Capability, Bool> = [
            .toolCalling: !enabledToolDefinitions.isEmpty, .guidedGeneration: schema != nil,
            .reasoning: contextOptions.reasoningLevel != nil,
            .vision: transcript.contains { !$0.segments.images.isEmpty },
        ]
        for (capability, isNeeded) in needs where isNeeded && !model.capabilities.contains(capability) {
            throw LanguageModelError.unsupportedCapability(
                .init(
                    capability: capability,
                    debugDescription: "This model does not support \(capability). Use one that does."))
        }
    }
}
