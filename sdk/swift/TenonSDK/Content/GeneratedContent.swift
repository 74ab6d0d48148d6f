package import TenonJSON

/// Structured content that a model generated or will be shown: a JSON value, perhaps still incomplete.
public struct GeneratedContent: Sendable, Equatable, Generable, CustomDebugStringConvertible {
    package let json: JSON

    /// Identifies this value across the snapshots of a response.
    public var id: GenerationID?

    /// Whether the value is whole, rather than the part generated so far.
    public let isComplete: Bool

    package init(exactly json: JSON, id: GenerationID? = nil, isComplete: Bool = true) {
        self.json = json
        self.id = id
        self.isComplete = isComplete
    }

    /// Creates a copy of other content.
    public init(_ content: GeneratedContent) { self = content }

    /// Creates content from a value.
    public init(_ value: some ConvertibleToGeneratedContent) { self = value.generatedContent }

    /// Creates content from a value, with an identifier.
    public init(_ value: some ConvertibleToGeneratedContent, id: GenerationID) {
        self = value.generatedContent
        self.id = id
    }

    /// Creates a structure with its properties in the order written.
    public init(properties: KeyValuePairs<String, any ConvertibleToGeneratedContent>, id: GenerationID? = nil) {
        self.init(properties: properties, id: id, representNilExplicitly: true)
    }

    /// Creates a structure, and either writes its `nil` properties as `null` or leaves them out.
    public init(
        properties: KeyValuePairs<String, any ConvertibleToGeneratedContent>, id: GenerationID? = nil,
        representNilExplicitly: Bool
    ) {
        let kept: [(String, JSON)] = properties.compactMap { name, value in
            let json = value.generatedContent.json
            return representNilExplicitly || value is GeneratedContent || json != .null ? (name, json) : nil
        }
        self.init(exactly: .object(JSON.Object(kept)), id: id)
    }

    /// Creates a structure from pairs, and lets `combine` choose between two values for one name.
    public init(
        properties: some Sequence<(String, any ConvertibleToGeneratedContent)>, id: GenerationID? = nil,
        uniquingKeysWith combine: (GeneratedContent, GeneratedContent) throws -> some ConvertibleToGeneratedContent
    ) rethrows {
        var object = JSON.Object()
        for (name, value) in properties {
            let content = value.generatedContent
            object[name] = try
                (object[name].map { try combine(Self(exactly: $0), content).generatedContent } ?? content).json
        }
        self.init(exactly: .object(object), id: id)
    }

    /// Creates an array.
    public init(elements: some Sequence<any ConvertibleToGeneratedContent>, id: GenerationID? = nil) {
        self.init(exactly: .array(elements.map(\.generatedContent.json)), id: id)
    }

    /// Reads JSON text. Text that is cut off gives the part that is certain, with ``isComplete`` false.
    public init(json text: String) throws {
        do {
            let (value, isComplete) = try JSON.parsePrefix(text)
            self.init(exactly: value ?? .null, isComplete: isComplete)
        } catch {
            throw ParsingError(rawContent: text, underlyingError: error, debugDescription: "Not valid JSON: \(error).")
        }
    }

    /// A schema that allows any JSON value.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: [:]) }

    /// The content itself.
    public var generatedContent: GeneratedContent { self }

    /// The content as JSON, with keys in order and numbers as they were generated.
    public var jsonString: String { json.text(.spaced) }

    /// The content as JSON.
    public var debugDescription: String { jsonString }

    /// Whether two contents hold the same value, whatever their identifiers.
    public static func == (left: Self, right: Self) -> Bool {
        left.json == right.json && left.isComplete == right.isComplete
    }
}
