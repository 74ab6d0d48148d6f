import TenonJSON

extension GeneratedContent {
    /// The shape of content, for code that does not know its schema.
    public enum Kind: Sendable, Equatable {
        case null
        case bool(Bool)
        case number(Double)
        case string(String)
        case array([GeneratedContent])
        case structure(properties: [String: GeneratedContent], orderedKeys: [String])
    }

    /// Creates content of a given shape.
    public init(kind: Kind, id: GenerationID? = nil) {
        switch kind {
        case .null: self.init(exactly: .null, id: id)
        case .bool(let value): self.init(exactly: .bool(value), id: id)
        case .number(let value): self.init(exactly: Int(exactly: value).map(JSON.init) ?? JSON(value), id: id)
        case .string(let value): self.init(exactly: .string(value), id: id)
        case .array(let elements): self.init(exactly: .array(elements.map(\.json)), id: id)
        case .structure(let properties, let orderedKeys):
            let members = (orderedKeys + properties.keys.sorted()).compactMap { key in
                properties[key].map { (key, $0.json) }
            }
            self.init(exactly: .object(JSON.Object(members)), id: id)
        }
    }

    /// The content's shape. To read a large integer or a decimal exactly, use ``value(_:)``.
    public var kind: Kind {
        switch json {
        case .null: return .null
        case .bool(let value): return .bool(value)
        case .number(let value): return .number(value.double)
        case .string(let value): return .string(value)
        case .array: return .array((try? elements()) ?? [])
        case .object(let members):
            let properties = members.keys.compactMap { key in (try? member(key)).map { (key, $0) } }
            return .structure(properties: Dictionary(properties) { $1 }, orderedKeys: members.keys)
        }
    }
}
