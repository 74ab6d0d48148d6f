public import FoundationEssentials

/// Something other than text in a prompt, for a model that has the capability to read it.
public struct Attachment<Content: Sendable>: Sendable {
    private let content: Content
    private var label: String?

    /// The same attachment, with a name by which the model can refer to it.
    public func label(_ label: String) -> Attachment { Attachment(content: content, label: label) }
}

/// The content of an image attachment.
public struct ImageAttachmentContent: Sendable {
    fileprivate let url: URL
}

extension Attachment: PromptRepresentable, InstructionsRepresentable where Content == ImageAttachmentContent {
    /// Attaches the image in a file or at a URL.
    public init(imageURL: URL) { self.init(content: ImageAttachmentContent(url: imageURL)) }

    /// The image as part of a prompt.
    public var promptRepresentation: Prompt { return Prompt(parts: [.image(content.url, label: label)]) }

    /// The image as part of instructions.
    public var instructionsRepresentation: Instructions { return Instructions(parts: promptRepresentation.parts) }
}
