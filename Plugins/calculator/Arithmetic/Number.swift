import Glibc

/// A value that stays an exact integer for as long as the arithmetic allows.
enum Number {
    case integer(BigInteger)
    case real(Double)

    static let maximumDigits: Int = 2_000

    init(_ value: BigInteger) throws(ArithmeticError) {
        guard value.digitCount <= Self.maximumDigits else { throw .tooLarge }
        self = .integer(value)
    }

    init(_ value: Double) throws(ArithmeticError) {
        guard !value.isNaN else { throw ArithmeticError("The result is not a real number.") }
        guard value.isFinite else { throw ArithmeticError("The result is infinite or too large.") }
        // Up to here every whole Double is exact, so the arithmetic can go on in integers.
        self = abs(value) < 0x1p53 && value == value.rounded() ? .integer(BigInteger(Int(value))) : .real(value)
    }

    var approximation: Double { approximation(droppingDigits: 0) }

    private var digitCount: Int { if case .integer(let value) = self { value.digitCount } else { 0 } }

    private func approximation(droppingDigits count: Int) -> Double {
        switch self {
        case .integer(let value): Double("\(value)e-\(count)") ?? .nan
        case .real(let value): value / pow(10, Double(count))
        }
    }

    var negated: Number {
        switch self {
        case .integer(let value): .integer(-value)
        case .real(let value): .real(-value)
        }
    }

    func adding(_ other: Number) throws(ArithmeticError) -> Number {
        if case (.integer(let left), .integer(let right)) = (self, other) { return try Number(left + right) }
        return try Number(approximation + other.approximation)
    }

    func multiplied(by other: Number) throws(ArithmeticError) -> Number {
        if case (.integer(let left), .integer(let right)) = (self, other) { return try Number(left * right) }
        return try Number(approximation * other.approximation)
    }

    func divided(by other: Number) throws(ArithmeticError) -> Number {
        guard other.approximation != 0 else { throw .divisionByZero }
        if case (.integer(let left), .integer(let right)) = (self, other) {
            let (quotient, remainder) = left.quotientAndRemainder(dividingBy: right)
            if remainder.isZero { return .integer(quotient) }
        }
        // Either may be too large for a Double when their quotient is not.
        let scale = max(digitCount, other.digitCount, 300) - 300
        return try Number(approximation(droppingDigits: scale) / other.approximation(droppingDigits: scale))
    }

    /// The remainder, which has the sign of the divisor as in mathematics.
    func modulo(_ other: Number) throws(ArithmeticError) -> Number {
        guard other.approximation != 0 else { throw .divisionByZero }
        let remainder: Number =
            if case (.integer(let left), .integer(let right)) = (self, other) {
                .integer(left.quotientAndRemainder(dividingBy: right).remainder)
            } else {
                try Number(fmod(approximation, other.approximation))
            }
        return remainder.approximation * other.approximation < 0 ? try remainder.adding(other) : remainder
    }

    func raised(to exponent: Number) throws(ArithmeticError) -> Number {
        guard case (.integer, .integer) = (self, exponent), let count = UInt32(exactly: exponent.approximation) else {
            return try Number(pow(approximation, exponent.approximation))
        }
        var result = Number.integer(BigInteger(1))
        for bit in (0..<count.bitWidth).reversed() {
            result = try result.multiplied(by: result)
            if count >> bit & 1 == 1 { result = try result.multiplied(by: self) }
        }
        return result
    }

    func factorial() throws(ArithmeticError) -> Number {
        guard let count = UInt32(exactly: approximation) else {
            throw ArithmeticError("A factorial needs a small whole number that is not negative.")
        }
        var result = Number.integer(BigInteger(1))
        for factor in 0..<Int(count) { result = try result.multiplied(by: .integer(BigInteger(factor + 1))) }
        return result
    }
}

extension Number: CustomStringConvertible {
    /// Reals show 15 significant digits, so that 0.1 + 0.2 reads 0.3.
    var description: String {
        switch self {
        case .integer(let value):
            return value.description
        case .real(let value):
            var buffer = [CChar](repeating: 0, count: 32)
            let count = withVaList([value]) { vsnprintf(&buffer, buffer.count, "%.15g", $0) }
            return String(decoding: buffer.prefix(Int(count)).map(UInt8.init), as: UTF8.self)
        }
    }
}
