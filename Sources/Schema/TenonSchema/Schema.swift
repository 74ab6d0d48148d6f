import Synchronization
package import TenonJSON
public import TenonSupport

/// A JSON Schema of draft 4, 6, 7, 2019-09 or 2020-12, checked and with its references resolved.
package struct Schema: Sendable {
    package enum FormatPolicy: Sendable {
        /// A string must have its ``Format``.
        case asserted
        /// `format` is only a hint, as the specification has it by default.
        case ignored
    }

    /// A subschema's position in ``nodes``.
    package typealias ID = Int

    /// A subschema, which accepts the values that satisfy all of its keywords.
    package struct Node: Sendable {
        package let pointer: String
        package var keywords: [Keyword]
        /// The `$dynamicAnchor`s of the resource that this subschema is part of.
        var dynamicAnchors: [String: ID] = [:]

        package init(pointer: String, keywords: [Keyword]) {
            self.pointer = pointer
            self.keywords = keywords
        }
    }

    package static let root: ID = 0
    package static let maximumSubschemas: Int = 100_000
    /// How many references and combinators may apply to one value, one within another.
    package static let maximumIndirection: Int = 128

    /// The schema as it was given.
    package let json: JSON
    /// The subschemas that can be reached from the root.
    package let nodes: [Node]

    package init(_ json: JSON, formats: FormatPolicy = .asserted) throws(TenonError) {
        self.json = json
        var reader = SchemaReader(json, formats: formats)
        nodes = try reader.read()
        try checkIndirection()
    }

    /// What is wrong with `value`: nothing when it is valid, and at most ``Violation/maximumCount`` things.
    package func violations(in value: JSON) -> [Violation] {
        Validator(nodes: nodes).violations(in: value, against: Self.root)
    }

    /// Whether `value` satisfies the subschema `id`.
    package func accepts(_ value: JSON, at id: ID = root) -> Bool {
        Validator(nodes: nodes).violations(in: value, against: id).isEmpty
    }
}

extension Schema {
    private static let cache = Mutex(BoundedCache<String, Schema>())
    /// A model is told of this many violations. More would only crowd its context.
    private static let violationsShown: Int = 5

    /// The schema for a document, which is read only once however many calls it checks.
    package static func cached(_ json: JSON) throws(TenonError) -> Schema {
        let key = json.text()
        if let schema = cache.withLock({ $0[key] }) { return schema }
        let schema = try Schema(json)
        cache.withLock { $0[key] = schema }
        return schema
    }

    /// The first few ways in which a value breaks the schema, a line each, or `nil` if it breaks none.
    package func faults(in value: JSON) -> String? {
        let faults = violations(in: value).prefix(Self.violationsShown).map(\.description)
        return faults.isEmpty ? nil : faults.joined(separator: "\n")
    }

    /// Why a tool with this schema must not receive these arguments, worded for a model, or `nil` if it may.
    package func refusal(ofArguments arguments: JSON) -> String? {
        let faults = faults(in: arguments) ?? (arguments.object == nil ? "They must be an object." : nil)
        return faults.map { "The arguments are not valid. \($0)" }
    }
}

extension TenonError.Code {
    /// A JSON Schema is malformed, refers to nothing, or accepts no value.
    public static let invalidSchema: Self = Self(rawValue: "invalid_schema")
}

extension TenonError {
    package init(_ code: Code = .invalidSchema, schemaAt pointer: String, _ problem: String) {
        self.init(code, "The schema at #\(pointer) \(problem)")
    }
}
