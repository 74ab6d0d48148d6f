/// What goes into a model's context beside the transcript.
public struct ContextOptions: Sendable, Equatable {
    /// How long a model that can reason does so before it acts.
    public enum ReasoningLevel: Sendable, Equatable {
        case light, moderate, deep
        /// A level that a particular model defines.
        case custom(String)

        package init(name: String) { self = [.light, .moderate, .deep].first { $0.name == name } ?? .custom(name) }

        package var name: String { if case .custom(let name) = self { name } else { "\(self)" } }
    }

    /// Whether the prompt shows the schema of a structured response. The schema constrains it either way.
    public var includeSchemaInPrompt: Bool?
    /// How long the model reasons.
    public var reasoningLevel: ReasoningLevel?
    /// The switch for thinking in a server's chat template, if it is to be set. A local model goes by the level.
    package var enablesThinking: Bool?
    /// Whether a local model continues the prompt's text as it stands, with no chat template.
    package var isRaw: Bool = false

    /// Creates options.
    public init(includeSchemaInPrompt: Bool? = nil, reasoningLevel: ReasoningLevel? = nil) {
        self.includeSchemaInPrompt = includeSchemaInPrompt
        self.reasoningLevel = reasoningLevel
    }
}
