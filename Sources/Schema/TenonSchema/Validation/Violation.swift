import TenonJSON

/// One way in which a value breaks a schema, worded so that a model can correct it.
package struct Violation: Hashable, Sendable, CustomStringConvertible {
    /// More than this would only crowd a model's context.
    package static let maximumCount: Int = 20

    /// The JSON pointer of the offending part of the value, which is empty for the whole.
    package let pointer: String
    /// What is wrong with that part, as in "must be at least 1, but is 0".
    package let message: String

    package var description: String { "\(pointer.isEmpty ? "the value" : pointer) \(message)" }
}

extension JSON {
    /// The value's text, cut short for a message.
    var excerpt: String {
        let scalars = description.unicodeScalars
        return scalars.count > 60 ? String(scalars.prefix(60)) + "…" : String(scalars)
    }
}

extension [JSON] {
    /// The first values, listed for a message.
    var excerpt: String {
        prefix(20).map(\.excerpt).joined(separator: ", ") + (count > 20 ? " and \(count - 20) more" : "")
    }
}
