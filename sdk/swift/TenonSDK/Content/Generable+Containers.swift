import TenonJSON

extension Array: ConvertibleFromGeneratedContent where Element: ConvertibleFromGeneratedContent {
    /// Reads an array, without a last element that is not generated far enough to be read.
    public init(_ content: GeneratedContent) throws { self = try content.elements().compactMap { try $0.valueSoFar() } }
}

extension Array: ConvertibleToGeneratedContent where Element: ConvertibleToGeneratedContent {
    /// The array as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: .array(map(\.generatedContent.json))) }
}

extension Array: Generable where Element: Generable {
    /// The elements generated so far.
    public typealias PartiallyGenerated = [Element.PartiallyGenerated]

    /// The schema of an array of the element type.
    public static var generationSchema: GenerationSchema { GenerationSchema(node: .array(of: .type(Element.self))) }
}

extension Optional: ConvertibleToGeneratedContent, PromptRepresentable, InstructionsRepresentable
where Wrapped: ConvertibleToGeneratedContent {
    /// The wrapped value's content, or `null`.
    public var generatedContent: GeneratedContent { self?.generatedContent ?? GeneratedContent(exactly: .null) }
}

extension Optional where Wrapped: Generable {
    /// The wrapped type's partial form.
    public typealias PartiallyGenerated = Wrapped.PartiallyGenerated
}
