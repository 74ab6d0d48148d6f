public import FoundationEssentials
import TenonJSON

extension Bool: Generable {
    /// The schema of a boolean.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "boolean"]) }

    /// Reads a boolean.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.bool else { throw content.mismatch(expected: "a boolean") }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: .bool(self)) }
}

extension String: Generable {
    /// The schema of a string.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "string"]) }

    /// Reads a string.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.string else { throw content.mismatch(expected: "a string") }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: .string(self)) }
}

extension Int: Generable {
    /// The schema of a 64-bit integer.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "integer"]) }

    /// Reads a 64-bit integer.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.int else { throw content.mismatch(expected: "a 64-bit integer") }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: JSON(self)) }
}

extension Double: Generable {
    /// The schema of a number.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "number"]) }

    /// Reads a number.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.double else { throw content.mismatch(expected: "a number") }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: JSON(self)) }
}

extension Float: Generable {
    /// The schema of a number.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "number"]) }

    /// Reads a number.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.double.map(Float.init) else { throw content.mismatch(expected: "a number") }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: JSON(numeral: description)) }
}

extension Decimal: Generable {
    /// The schema of a decimal number.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["type": "number"]) }

    /// Reads a decimal number.
    public init(_ content: GeneratedContent) throws {
        guard let value = content.json.number.flatMap({ Decimal(string: $0.description) }) else {
            throw content.mismatch(expected: "a decimal number")
        }
        self = value
    }

    /// The value as content.
    public var generatedContent: GeneratedContent { GeneratedContent(exactly: JSON(numeral: description)) }
}

extension Never: Generable {
    /// A schema that allows nothing.
    public static var generationSchema: GenerationSchema { GenerationSchema(document: ["not": [:]]) }

    /// Always throws.
    public init(_ content: GeneratedContent) throws { throw content.mismatch(expected: "no value") }

    /// Never read, since no value exists.
    public var generatedContent: GeneratedContent { switch self {} }
}

extension JSON {
    /// Keeps a number's own shortest spelling, which widening it to `Double` would lose.
    fileprivate init(numeral: String) { self = Number(numeral).map(JSON.number) ?? .null }
}
