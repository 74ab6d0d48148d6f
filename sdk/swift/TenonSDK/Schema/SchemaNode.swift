import TenonJSON

/// A schema as it was declared. Types are held rather than their schemas, so that a type can contain itself.
indirect enum SchemaNode: Sendable {
    /// Finished JSON Schema.
    case document(JSON)
    case type(any Generable.Type)
    case array(of: SchemaNode)
    /// Another node with more keywords: a description, or guides.
    case refined(SchemaNode, keywords: [JSON])
    case reference(name: String)
    case named(Definition)

    struct Definition: Sendable {
        let name: String
        let description: String?
        /// The Swift type that declared it, which tells two types of one name apart.
        var owner: ObjectIdentifier?
        let body: Body
    }

    enum Body: Sendable {
        case object([Member], explicitNil: Bool)
        case strings([String])
        case union([SchemaNode])
    }

    struct Member: Sendable {
        let name: String
        let node: SchemaNode
        let isOptional: Bool

        init(name: String, description: String? = nil, node: SchemaNode, isOptional: Bool = false) {
            self.name = name
            self.node = .refined(node, keywords: [["description": description.map(JSON.string)]])
            self.isOptional = isOptional
        }
    }

    static func type<Value: Generable>(_ type: Value.Type, guides: [GenerationGuide<Value>]) -> SchemaNode {
        .refined(.type(type), keywords: guides.map(\.keywords))
    }
}
