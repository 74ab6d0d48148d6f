public import FoundationEssentials
public import TenonSDK

extension Transcript {
    /// What the person asked.
    public struct Prompt: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// Details that the app or the model attached.
        public var metadata: [String: GeneratedContent]
        /// The content.
        public var segments: [Segment]
        /// The options given with it.
        public var options: GenerationOptions
        /// The structure asked for, if any.
        public var responseFormat: ResponseFormat?
        /// The context options given with it.
        public var contextOptions: ContextOptions

        /// Creates a value from its parts.
        public init(
            id: String = UUID().uuidString, metadata: [String: any ConvertibleToGeneratedContent] = [:],
            segments: [Segment], options: GenerationOptions = GenerationOptions(),
            responseFormat: ResponseFormat? = nil, contextOptions: ContextOptions = ContextOptions()
        ) {
            self.id = id
            self.metadata = metadata.mapValues(\.generatedContent)
            self.segments = segments
            self.options = options
            self.responseFormat = responseFormat
            self.contextOptions = contextOptions
        }

        /// The content as text.
        public var description: String { segments.text }
    }

    /// The structure that a response must have.
    public struct ResponseFormat: Sendable, Equatable, CustomStringConvertible {
        /// How the structure is given.
        public enum Kind: Sendable, Equatable {
            case schema(GenerationSchema)
        }

        let schema: GenerationSchema

        /// Asks for a value of a type.
        public init(type: (some Generable).Type) { schema = type.generationSchema }

        /// Asks for a value that satisfies a schema.
        public init(schema: GenerationSchema) { self.schema = schema }

        /// How the structure is given.
        public var kind: Kind { .schema(schema) }
        /// The schema's name.
        public var name: String { schema.name }
        /// The schema's name.
        public var description: String { name }
    }
}
