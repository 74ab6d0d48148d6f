package import TenonJSON

/// A set of JSON Schema's types, in which a number is either an integer or a fraction.
package struct Types: OptionSet, Hashable, Sendable {
    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    package static let null: Self = Self(rawValue: 1 << 0)
    package static let boolean: Self = Self(rawValue: 1 << 1)
    package static let integer: Self = Self(rawValue: 1 << 2)
    package static let fraction: Self = Self(rawValue: 1 << 3)
    package static let string: Self = Self(rawValue: 1 << 4)
    package static let array: Self = Self(rawValue: 1 << 5)
    package static let object: Self = Self(rawValue: 1 << 6)
    package static let number: Self = [.integer, .fraction]
    package static let all: Self = [.null, .boolean, .number, .string, .array, .object]

    static let named: [(name: String, article: String, types: Self)] = [
        ("string", "a ", .string), ("number", "a ", .number), ("integer", "an ", .integer), ("boolean", "a ", .boolean),
        ("array", "an ", .array), ("object", "an ", .object), ("null", "", .null),
    ]

    package init(of value: JSON) {
        self =
            switch value {
            case .null: .null
            case .bool: .boolean
            case .number(let number): number.isInteger ? .integer : .fraction
            case .string: .string
            case .array: .array
            case .object: .object
            }
    }

    /// Worded for a message: "a string or null".
    var phrase: String {
        Self.named.filter { contains($0.types) && !($0.types == .integer && contains(.number)) }
            .map { $0.article + $0.name }.joined(separator: " or ")
    }
}
