public import FoundationEssentials
public import TenonSDK

extension Transcript {
    /// The model's answer.
    public struct Response: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// Details that the app or the model attached.
        public var metadata: [String: GeneratedContent]
        /// Names the model files that produced it.
        public var assetIDs: [String]
        /// The content.
        public var segments: [Segment]

        /// Creates a value from its parts.
        public init(
            id: String = UUID().uuidString, metadata: [String: any ConvertibleToGeneratedContent] = [:],
            assetIDs: [String] = [], segments: [Segment]
        ) {
            self.id = id
            self.metadata = metadata.mapValues(\.generatedContent)
            self.assetIDs = assetIDs
            self.segments = segments
        }

        /// The content as text.
        public var description: String { segments.text }
    }

    /// What the model thought before it acted.
    public struct Reasoning: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// Details that the app or the model attached.
        public var metadata: [String: GeneratedContent]
        /// The content.
        public var segments: [Segment]
        /// A provider's proof that the reasoning is unchanged.
        public var signature: Data?

        /// Creates a value from its parts.
        public init(
            id: String = UUID().uuidString, metadata: [String: any ConvertibleToGeneratedContent] = [:],
            segments: [Segment], signature: Data? = nil
        ) {
            self.id = id
            self.metadata = metadata.mapValues(\.generatedContent)
            self.segments = segments
            self.signature = signature
        }

        /// The content as text.
        public var description: String { segments.text }
    }
}
