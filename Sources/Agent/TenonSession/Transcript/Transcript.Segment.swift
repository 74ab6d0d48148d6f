public import FoundationEssentials
public import TenonSDK

extension Transcript {
    /// One piece of an entry's content.
    public enum Segment: Sendable, Identifiable, Equatable, CustomStringConvertible {
        case text(TextSegment)
        case structure(StructuredSegment)
        case attachment(AttachmentSegment)

        /// Identifies it within the transcript.
        public var id: String {
            switch self {
            case .text(let segment): segment.id
            case .structure(let segment): segment.id
            case .attachment(let segment): segment.id
            }
        }

        /// The content as text.
        public var description: String {
            switch self {
            case .text(let segment): segment.description
            case .structure(let segment): segment.description
            case .attachment(let segment): segment.description
            }
        }
    }

    /// Plain text.
    public struct TextSegment: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// The text.
        public var content: String

        /// Creates a value from its parts.
        public init(id: String = UUID().uuidString, content: String) {
            self.id = id
            self.content = content
        }

        /// The text.
        public var description: String { content }
    }

    /// A structured value.
    public struct StructuredSegment: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// The name of the value's type.
        public var schemaName: String
        /// The value.
        public var content: GeneratedContent

        /// Creates a value from its parts.
        public init(id: String = UUID().uuidString, schemaName: String, content: GeneratedContent) {
            self.id = id
            self.schemaName = schemaName
            self.content = content
        }

        /// Creates a segment, with the older label for the schema's name.
        public init(id: String = UUID().uuidString, source: String, content: GeneratedContent) {
            self.init(id: id, schemaName: source, content: content)
        }

        /// The older spelling of ``schemaName``.
        public var source: String { schemaName }
        /// The value as JSON.
        public var description: String { content.jsonString }
    }

    /// Something other than text.
    public struct AttachmentSegment: Sendable, Identifiable, Equatable, CustomStringConvertible {
        /// Identifies it within the transcript.
        public var id: String
        /// What is attached.
        public var content: Attachment
        /// A name by which the model can refer to it.
        public var label: String?

        /// Creates a value from its parts.
        public init(id: String = UUID().uuidString, content: Attachment, label: String? = nil) {
            self.id = id
            self.content = content
            self.label = label
        }

        /// The label, in brackets.
        public var description: String { "[\(label ?? "image")]" }
    }

    /// The content of an attachment.
    public enum Attachment: Sendable, Equatable {
        case image(ImageAttachment)
    }

    /// An image.
    public struct ImageAttachment: Sendable, Equatable {
        /// The file or address that holds it.
        public var url: URL

        /// Creates a value from its parts.
        public init(url: URL) {
            self.url = url
        }

        /// Creates an attachment, with Apple's label.
        public init(imageURL: URL) { self.init(url: imageURL) }
    }
}
