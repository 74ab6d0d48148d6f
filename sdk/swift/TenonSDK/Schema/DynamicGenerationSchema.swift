import TenonJSON

/// A schema put together at run time. Pass it to ``GenerationSchema/init(root:dependencies:)``.
public struct DynamicGenerationSchema: Sendable {
    /// A named part of an object's schema.
    public struct Property: Sendable {
        let member: SchemaNode.Member

        /// Describes a property.
        public init(name: String, description: String? = nil, schema: DynamicGenerationSchema, isOptional: Bool = false)
        {
            member = .init(name: name, description: description, node: schema.node, isOptional: isOptional)
        }
    }

    let node: SchemaNode

    private init(node: SchemaNode) { self.node = node }

    /// Allows only `null`.
    public static var null: Self { Self(node: .document(["type": "null"])) }

    /// Describes an object by its properties, in the order in which they are generated.
    public init(
        name: String, description: String? = nil, representNilExplicitlyInGeneratedContent: Bool = false,
        properties: [Property]
    ) {
        let body: SchemaNode.Body = .object(
            properties.map(\.member), explicitNil: representNilExplicitlyInGeneratedContent)
        node = .named(.init(name: name, description: description, body: body))
    }

    /// Describes a choice among words.
    public init(name: String, description: String? = nil, anyOf choices: [String]) {
        node = .named(.init(name: name, description: description, body: .strings(choices)))
    }

    /// Describes a choice among other schemas.
    public init(name: String, description: String? = nil, anyOf choices: [DynamicGenerationSchema]) {
        node = .named(.init(name: name, description: description, body: .union(choices.map(\.node))))
    }

    /// Describes an array.
    public init(arrayOf element: DynamicGenerationSchema, minimumElements: Int? = nil, maximumElements: Int? = nil) {
        let counts = GenerationGuide<[Never]>.counts(minimumElements, maximumElements)
        node = .refined(.array(of: element.node), keywords: [counts.keywords])
    }

    /// Describes a Swift type.
    public init<Value: Generable>(type: Value.Type, guides: [GenerationGuide<Value>] = []) {
        node = .type(type, guides: guides)
    }

    /// Refers to a schema by its name.
    public init(referenceTo name: String) { node = .reference(name: name) }
}
