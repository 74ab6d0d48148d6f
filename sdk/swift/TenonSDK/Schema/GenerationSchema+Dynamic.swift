public import FoundationEssentials
import TenonJSON

extension GenerationSchema {
    /// A fault in a schema that was put together at run time.
    public enum SchemaError: LocalizedError {
        /// The details of a fault.
        public struct Context: Sendable {
            /// What is wrong, and how to mend it.
            public let debugDescription: String

            /// Creates a context.
            public init(debugDescription: String) { self.debugDescription = debugDescription }
        }

        case duplicateType(schema: String?, type: String, context: Context)
        case duplicateProperty(schema: String, property: String, context: Context)
        case emptyTypeChoices(schema: String, context: Context)
        case undefinedReferences(schema: String?, references: [String], context: Context)

        /// What is wrong, and how to mend it.
        public var errorDescription: String? {
            switch self {
            case .duplicateType(_, _, let context), .duplicateProperty(_, _, let context),
                .emptyTypeChoices(_, let context), .undefinedReferences(_, _, let context):
                context.debugDescription
            }
        }
    }

    /// Checks and joins schemas that were put together at run time.
    public init(root: DynamicGenerationSchema, dependencies: [DynamicGenerationSchema]) throws {
        var index = DefinitionIndex()
        for schema in [root] + dependencies { try index.add(schema.node, within: nil) }
        let missing = index.references.subtracting(index.definitions.keys).sorted()
        guard missing.isEmpty else {
            let advice = "No schema is named \(missing.joined(separator: " or ")). Add it to the dependencies."
            throw SchemaError.undefinedReferences(
                schema: nil, references: missing, context: .init(debugDescription: advice))
        }
        self.init(document: SchemaWriter.document(for: root.node, dependencies: index.definitions))
    }
}

/// The named schemas in a dynamic schema, and the names that it refers to.
private struct DefinitionIndex {
    private typealias Fault = GenerationSchema.SchemaError

    private(set) var definitions: [String: SchemaNode.Definition] = [:]
    private(set) var references: Set<String> = []

    mutating func add(_ node: SchemaNode, within parent: String?) throws {
        switch node {
        case .document: break
        case .reference(let name): references.insert(name)
        case .array(let node), .refined(let node, _): try add(node, within: parent)
        case .named(let definition): try add(definition, within: parent)
        case .type(let type):
            if case .named(let definition) = type.generationSchema.node, definitions[definition.name] == nil {
                definitions[definition.name] = definition
            }
        }
    }

    private mutating func add(_ definition: SchemaNode.Definition, within parent: String?) throws {
        let name = definition.name
        if let earlier = definitions.updateValue(definition, forKey: name) {
            // Using one schema value in two places is no clash.
            if SchemaWriter.document(for: .named(earlier)) == SchemaWriter.document(for: .named(definition)) { return }
            let advice = "Two different schemas are named \(name). Rename one."
            throw Fault.duplicateType(schema: parent, type: name, context: .init(debugDescription: advice))
        }
        let noChoices: Fault = .emptyTypeChoices(
            schema: name, context: .init(debugDescription: "\(name) has no choices. Add at least one."))
        switch definition.body {
        case .strings(let choices):
            if choices.isEmpty { throw noChoices }
        case .union(let choices):
            if choices.isEmpty { throw noChoices }
            for choice in choices { try add(choice, within: name) }
        case .object(let members, _):
            var names: Set<String> = []
            for member in members {
                guard names.insert(member.name).inserted else {
                    let advice = "\(name) has two properties named \(member.name). Rename one."
                    throw Fault.duplicateProperty(
                        schema: name, property: member.name, context: .init(debugDescription: advice))
                }
                try add(member.node, within: name)
            }
        }
    }
}
