/// A type that can be made from what a model generated.
public protocol ConvertibleFromGeneratedContent: SendableMetatype {
    /// Creates a value from generated content, or throws if the content has another shape.
    init(_ content: GeneratedContent) throws
}

/// A type that can be shown to a model as structured content.
public protocol ConvertibleToGeneratedContent: InstructionsRepresentable, PromptRepresentable {
    /// The value as structured content.
    var generatedContent: GeneratedContent { get }
}

/// A type that a model can generate. Conform with the ``Generable(description:)`` macro.
public protocol Generable: ConvertibleFromGeneratedContent, ConvertibleToGeneratedContent {
    /// The value while it is still being generated.
    associatedtype PartiallyGenerated: ConvertibleFromGeneratedContent = Self

    /// What the model must generate for it to be a value of this type.
    static var generationSchema: GenerationSchema { get }
}

extension ConvertibleToGeneratedContent {
    /// The value as part of a prompt.
    public var promptRepresentation: Prompt { return Prompt(parts: [MessagePart(self)]) }

    /// The value as part of instructions.
    public var instructionsRepresentation: Instructions { return Instructions(parts: [MessagePart(self)]) }
}

extension Generable {
    /// This value in its partial form, with every part present.
    public func asPartiallyGenerated() -> PartiallyGenerated {
        if let same = self as? PartiallyGenerated { return same }
        do {
            return try PartiallyGenerated(generatedContent)
        } catch {
            preconditionFailure("\(PartiallyGenerated.self) must accept the content of a whole \(Self.self): \(error)")
        }
    }
}
