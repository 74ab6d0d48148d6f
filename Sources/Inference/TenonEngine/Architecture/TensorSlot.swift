/// A tensor that a model may hold.
package struct TensorSlot: Sendable {
    package let name: String
    /// Innermost dimension first.
    package let shape: [Int]
    package let isRequired: Bool
    /// Otherwise it is stored as floats.
    package let isQuantized: Bool

    /// A matrix, which is quantized, or a vector, which is not.
    init(_ name: String, shape: [Int], isRequired: Bool) {
        (self.name, self.shape, self.isRequired, isQuantized) = (name, shape, isRequired, shape.count > 1)
    }

    init(_ name: String, _ shape: Int..., isRequired: Bool = true) {
        self.init(name, shape: shape, isRequired: isRequired)
    }

    /// A few rows of floats, which are looked up and never multiplied.
    init(table name: String, _ shape: Int...) {
        (self.name, self.shape, isRequired, isQuantized) = (name, shape, true, false)
    }
}
