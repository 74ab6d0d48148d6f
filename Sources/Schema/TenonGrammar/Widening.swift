/// A place where the masks allow more than the schema does, so that only the validator can refuse a value.
package struct Widening: Hashable, Sendable, CustomStringConvertible {
    /// The JSON pointer of the subschema.
    package let pointer: String
    /// What is not masked, as in "uniqueItems is not masked".
    package let reason: String

    package var description: String { "#\(pointer): \(reason)" }
}
