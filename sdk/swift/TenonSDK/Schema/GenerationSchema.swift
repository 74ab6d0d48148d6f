package import TenonJSON

/// Describes the values that a model may generate. Its `Codable` form is JSON Schema.
public struct GenerationSchema: Sendable {
    let node: SchemaNode

    init(node: SchemaNode) { self.node = node }

    package init(document: JSON) { node = .document(document) }

    /// Takes JSON Schema text as it is, keeping the order of its keys, which a decoder does not.
    public init(jsonSchema: String) throws {
        do {
            self.init(document: try JSON(parsing: jsonSchema))
        } catch {
            throw GeneratedContent.ParsingError(
                rawContent: jsonSchema, underlyingError: error,
                debugDescription: "The schema is not valid JSON: \(error).")
        }
    }

    /// Describes a struct by its properties, in the order in which they are generated.
    public init(
        type: any Generable.Type, name: String? = nil, description: String? = nil,
        representNilExplicitlyInGeneratedContent: Bool = false, properties: [Property]
    ) {
        self.init(
            type, name, description,
            .object(properties.map(\.member), explicitNil: representNilExplicitlyInGeneratedContent))
    }

    /// Describes a choice among words.
    public init(type: any Generable.Type, name: String? = nil, description: String? = nil, anyOf choices: [String]) {
        self.init(type, name, description, .strings(choices))
    }

    /// Describes a choice among other types.
    public init(type: any Generable.Type, description: String? = nil, anyOf types: [any Generable.Type]) {
        self.init(type, nil, description, .union(types.map(SchemaNode.type)))
    }

    /// Describes an enum with payloads: each case is an object whose `type` is the case's name.
    public init(
        type: any Generable.Type, name: String? = nil, description: String? = nil,
        representNilExplicitlyInGeneratedContent: Bool = false, cases: KeyValuePairs<String, [Property]>
    ) {
        let choices: [SchemaNode] = cases.map { name, properties in
            let tag = SchemaNode.Member(name: "type", node: .document(["type": "string", "const": .string(name)]))
            let body: SchemaNode.Body = .object(
                [tag] + properties.map(\.member), explicitNil: representNilExplicitlyInGeneratedContent)
            return Self(type, "Discriminated\(name.prefix(1).uppercased())\(name.dropFirst())", nil, body).node
        }
        self.init(type, name, description, .union(choices))
    }

    private init(_ type: any Generable.Type, _ name: String?, _ description: String?, _ body: SchemaNode.Body) {
        node = .named(
            .init(name: name ?? "\(type)", description: description, owner: ObjectIdentifier(type), body: body))
    }

    /// The schema as a JSON Schema document.
    package var json: JSON { SchemaWriter.document(for: node) }

    /// The schema of an object whose one property has this schema.
    package func nested(in property: String) -> GenerationSchema {
        let body: SchemaNode.Body = .object([.init(name: property, node: node)], explicitNil: false)
        return GenerationSchema(node: .named(.init(name: "Arguments", description: nil, body: body)))
    }

    /// The name of the type that the schema describes.
    public var name: String {
        if case .named(let definition) = node { return definition.name }
        let document = json
        return document["title"]?.string ?? document["type"]?.string ?? "Schema"
    }
}

extension GenerationSchema: Codable, Equatable, CustomDebugStringConvertible {
    /// Reads JSON Schema.
    public init(from decoder: any Decoder) throws { self.init(document: try JSON(from: decoder)) }

    /// Writes JSON Schema.
    public func encode(to encoder: any Encoder) throws { try json.encode(to: encoder) }

    /// Whether two schemas have the same JSON form.
    public static func == (left: Self, right: Self) -> Bool { left.json == right.json }

    /// The schema as indented JSON.
    public var debugDescription: String { json.text(.indented(2)) }
}
