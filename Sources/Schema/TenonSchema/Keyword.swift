package import TenonJSON

/// One condition of a subschema, in a form that is the same for every draft.
///
/// Keywords that are only meaningful together, such as `if`, `then` and `else`, are one case.
package enum Keyword: Sendable {
    case never
    case type(Types)
    case values([JSON], Set<JSON>)

    case minimum(JSON.Number, isExclusive: Bool)
    case maximum(JSON.Number, isExclusive: Bool)
    case multipleOf(JSON.Number)

    case minLength(Int)
    case maxLength(Int)
    case pattern(Pattern)
    case format(Format)
    /// A `format` that nothing checks. It does not affect validity.
    case unknownFormat(String)

    case items(prefix: [Schema.ID], rest: Schema.ID?)
    case minItems(Int)
    case maxItems(Int)
    case uniqueItems
    case contains(Schema.ID, min: Int, max: Int?)

    case properties(Properties)
    case required([String])
    case minProperties(Int)
    case maxProperties(Int)
    case propertyNames(Schema.ID)
    case dependentRequired(String, [String])
    case dependentSchema(String, Schema.ID)
    /// `x-order`, which guides generation and does not affect validity.
    case order([String])

    case reference(Schema.ID)
    case dynamicReference(anchor: String, fallback: Schema.ID)
    case allOf([Schema.ID])
    case anyOf([Schema.ID])
    case oneOf([Schema.ID])
    case not(Schema.ID)
    case conditional(Schema.ID, then: Schema.ID?, else: Schema.ID?)

    /// These two depend on what the other keywords looked at, so they come last in a node.
    case unevaluatedItems(Schema.ID)
    case unevaluatedProperties(Schema.ID)

    /// The subschemas that this keyword applies to the value itself, rather than to a part of it.
    package var inPlaceSubschemas: [Schema.ID] {
        switch self {
        case .reference(let id), .dynamicReference(_, let id), .not(let id), .dependentSchema(_, let id): [id]
        case .allOf(let ids), .anyOf(let ids), .oneOf(let ids): ids
        case .conditional(let condition, let then, let otherwise): [condition, then, otherwise].compactMap(\.self)
        default: []
        }
    }
}

extension Keyword {
    /// `properties`, `patternProperties` and `additionalProperties`.
    package struct Properties: Sendable {
        /// The declared names, in order.
        package let names: [String]
        package let patterns: [(pattern: Pattern, schema: Schema.ID)]
        package let additional: Schema.ID?
        private let named: [ExactText: Schema.ID]

        package init(
            named: [(name: String, schema: Schema.ID)], patterns: [(pattern: Pattern, schema: Schema.ID)] = [],
            additional: Schema.ID? = nil
        ) {
            names = named.map(\.name)
            self.named = Dictionary(named.map { (ExactText($0.name), $0.schema) }) { first, _ in first }
            self.patterns = patterns
            self.additional = additional
        }

        /// The subschemas that the property called `name` must satisfy.
        package func schemas(for name: String) -> [Schema.ID] {
            var schemas = named[ExactText(name)].map { [$0] } ?? []
            for (pattern, schema) in patterns where pattern.isFound(in: name) { schemas.append(schema) }
            return schemas.isEmpty ? additional.map { [$0] } ?? [] : schemas
        }
    }
}
