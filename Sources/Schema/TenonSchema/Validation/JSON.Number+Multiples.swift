package import TenonJSON

extension JSON.Number {
    /// Keeps every step of long division within 128 bits.
    static let maximumDivisorDigits: Int = 36

    var isUsableDivisor: Bool {
        let parts = decimal
        return !parts.isNegative && (1...Self.maximumDivisorDigits).contains(parts.digits.count)
    }

    /// Whether dividing by `step`, a value of `multipleOf`, leaves exactly nothing.
    package func isMultiple(of step: Self) -> Bool {
        let value = decimal
        let step = step.decimal
        if value.digits.isEmpty { return true }
        guard value.exponent >= step.exponent else { return false }
        let divisor: UInt128 = step.digits.reduce(0) { $0 * 10 + UInt128($1) }
        // Zeros only add factors of 2 and 5, and the divisor has fewer than 128 of each.
        let zeros = repeatElement(UInt8(0), count: min(value.exponent - step.exponent, 128))
        return (value.digits + zeros).reduce(UInt128(0)) { ($0 * 10 + UInt128($1)) % divisor } == 0
    }
}
