/// A JSON value that keeps the order of keys and the exact text of numbers.
///
/// Equality is JSON Schema's: numbers compare by value, strings by code points, and objects in any order.
package enum JSON: Sendable {
    case null
    case bool(Bool)
    case number(Number)
    case string(String)
    case array([JSON])
    case object(Object)

    package init(_ value: some BinaryInteger) { self = .number(Number(value)) }

    /// A number, or `null` for the infinities and NaN, which JSON cannot hold.
    package init(_ value: Double) { self = Number(value).map(JSON.number) ?? .null }

    package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
    package var number: Number? { if case .number(let value) = self { value } else { nil } }
    package var string: String? { if case .string(let value) = self { value } else { nil } }
    package var array: [JSON]? { if case .array(let value) = self { value } else { nil } }
    package var object: Object? { if case .object(let value) = self { value } else { nil } }
    package var int: Int? { number?.exactly() }
    package var double: Double? { number?.double }

    /// The member with this key, when this is an object that has one.
    package subscript(key: String) -> JSON? { object?[key] }

    /// What kind of value this is, worded for a message: "a string", "an array".
    package var kindDescription: String {
        switch self {
        case .null: "null"
        case .bool: "a boolean"
        case .number: "a number"
        case .string: "a string"
        case .array: "an array"
        case .object: "an object"
        }
    }
}

extension JSON: Hashable {
    package static func == (left: JSON, right: JSON) -> Bool {
        switch (left, right) {
        case (.null, .null): true
        case (.bool(let left), .bool(let right)): left == right
        case (.number(let left), .number(let right)): left == right
        case (.string(let left), .string(let right)): ExactText(left) == ExactText(right)
        case (.array(let left), .array(let right)): left == right
        case (.object(let left), .object(let right)): left == right
        default: false
        }
    }

    package func hash(into hasher: inout Hasher) {
        switch self {
        case .null: hasher.combine(0)
        case .bool(let value): hasher.combine(value)
        case .number(let value): hasher.combine(value)
        case .string(let value): hasher.combine(value)
        case .array(let value): hasher.combine(value)
        case .object(let value): hasher.combine(value)
        }
    }
}

extension JSON: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByStringInterpolation,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    package init(booleanLiteral value: Bool) { self = .bool(value) }
    package init(integerLiteral value: Int) { self.init(value) }
    package init(stringLiteral value: String) { self = .string(value) }
    package init(arrayLiteral elements: JSON...) { self = .array(elements) }

    /// An object with its keys in the order written. A member whose value is `nil` is left out.
    package init(dictionaryLiteral members: (String, JSON?)...) {
        self = .object(Object(members.compactMap { key, value in value.map { (key, $0) } }))
    }
}
