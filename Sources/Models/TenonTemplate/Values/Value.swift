package import TenonJSON

/// A value in a template, with Python's semantics.
package enum Value: Sendable {
    /// A key of a mapping and its value.
    package typealias Member = (key: Value, value: Value)

    /// What a missing name or key yields: false, empty and printed as nothing.
    case undefined
    case none
    case bool(Bool)
    case integer(Int)
    /// Any other number. One from JSON keeps its spelling, so that no digit is lost on the way to the prompt.
    case real(Double, spelling: String? = nil)
    case text(MarkedText)
    case list([Value])
    case mapping([Member])
    /// A mutable object. The interpreter owns it, so values hold no references and form no cycles.
    case namespace(id: Int)
    /// A macro or a global function.
    case function(name: String)
}

extension Value {
    /// The value of `json`, with all its strings and keys marked as data.
    package init(data json: JSON) {
        switch json {
        case .null: self = .none
        case .bool(let value): self = .bool(value)
        case .number(let number):
            let text = number.description
            self = Int(text).map(Value.integer) ?? .real(Double(text) ?? .nan, spelling: text)
        case .string(let string): self = .text(MarkedText(data: string))
        case .array(let items): self = .list(items.map(Value.init(data:)))
        case .object(let object):
            self = .mapping(object.map { (.text(MarkedText(data: $0.key)), Value(data: $0.value)) })
        }
    }

    /// A mapping with the given keys in order, less those whose value is `nil`.
    package static func fields(_ fields: KeyValuePairs<MarkedText, Value?>) -> Value {
        .mapping(fields.compactMap { key, value in value.map { (.text(key), $0) } })
    }

    var isTruthy: Bool {
        switch self {
        case .undefined, .none: false
        case .bool(let value): value
        case .integer(let value): value != 0
        case .real(let value, _): value != 0
        case .text(let text): !text.isEmpty
        case .list(let items): !items.isEmpty
        case .mapping(let members): !members.isEmpty
        case .namespace, .function: true
        }
    }

    var isUndefined: Bool { if case .undefined = self { true } else { false } }

    var asText: MarkedText? { if case .text(let text) = self { text } else { nil } }

    var asInteger: Int? {
        switch self {
        case .integer(let value): value
        case .bool(let value): value ? 1 : 0
        default: nil
        }
    }

    var asReal: Double? { if case .real(let value, _) = self { value } else { asInteger.map(Double.init) } }

    /// The kind of value, for error messages.
    var kind: String {
        switch self {
        case .undefined: "an undefined value"
        case .none: "none"
        case .bool: "a boolean"
        case .integer, .real: "a number"
        case .text: "a string"
        case .list: "a list"
        case .mapping: "a mapping"
        case .namespace: "a namespace"
        case .function: "a function"
        }
    }

    /// The length of a string, list or mapping.
    var length: Int? {
        switch self {
        case .undefined: 0
        case .text(let text): text.count
        case .list(let items): items.count
        case .mapping(let members): members.count
        default: nil
        }
    }
}
