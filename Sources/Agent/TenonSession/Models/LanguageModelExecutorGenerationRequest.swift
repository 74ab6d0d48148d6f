public import FoundationEssentials
public import TenonSDK

/// Everything that a model needs for one turn.
public struct LanguageModelExecutorGenerationRequest: Sendable, Identifiable {
    /// Identifies the request.
    public var id: UUID
    /// The conversation. Its instructions list all of the session's tools, enabled or not.
    public var transcript: Transcript
    /// The tools that may be called now. There are none in disallowed mode.
    public var enabledToolDefinitions: [Transcript.ToolDefinition]
    /// The schema that an answer must satisfy, if any.
    public var schema: GenerationSchema?
    /// How to generate.
    public var generationOptions: GenerationOptions
    /// What else goes into the context.
    public var contextOptions: ContextOptions
    /// Details that the app attached.
    public var metadata: [String: GeneratedContent]
    /// Whether a ``MaskedModel`` may answer although the mode is required.
    package var mayAnswerDespiteMode: Bool = false
    /// Why a ``MaskedModel``'s last reply was not acted on.
    package var objection: Objection?
    /// The enabled tools that a ``MaskedModel`` may not call. They stay in its prompt, which then need not be read again.
    package var withheldTools: Set<String> = []
    /// The question that the request spells out, for a model that can answer it by its odds.
    package var question: ChangeQuestion?

    /// Creates a value from its parts.
    public init(
        id: UUID = UUID(), transcript: Transcript, enabledTools: [Transcript.ToolDefinition] = [],
        schema: GenerationSchema? = nil, generationOptions: GenerationOptions = GenerationOptions(),
        contextOptions: ContextOptions = ContextOptions(), metadata: [String: any ConvertibleToGeneratedContent] = [:]
    ) {
        self.id = id
        self.transcript = transcript
        self.enabledToolDefinitions = enabledTools
        self.schema = schema
        self.generationOptions = generationOptions
        self.contextOptions = contextOptions
        self.metadata = metadata.mapValues(\.generatedContent)
    }

    package var mode: GenerationOptions.ToolCallingMode.Kind { generationOptions.toolCallingMode?.kind ?? .allowed }
}
