public import TenonSDK

/// A model's way to point at an image that was attached with a label.
@Generable public struct ImageReference: Sendable, Equatable {
    /// The label of the attachment.
    @Guide(description: "The label of an attached image.") public let attachmentLabel: String

    /// The latest image with this label, if there is one.
    public func resolved(in transcript: some Sequence<Transcript.Entry>) -> Transcript.ImageAttachment? {
        transcript.flatMap(\.segments).filter {
            if case .attachment(let attachment) = $0 { attachment.label == attachmentLabel } else { false }
        }
        .images.last
    }
}
