extension JSON {
    /// A number of any size and precision, kept as it was written and compared by its exact value.
    package struct Number: Sendable, CustomStringConvertible {
        /// The number's JSON text.
        package let description: String

        init(checked text: String) { description = text }

        package init(_ value: some BinaryInteger) { description = String(value) }

        package init?(_ value: Double) {
            guard value.isFinite else { return nil }
            description = value.description
        }

        /// Reads a number in JSON's syntax.
        package init?(_ text: String) {
            guard let number = (try? JSON(parsing: text))?.number else { return nil }
            self = number
        }

        /// The nearest `Double`, which is infinite for a number beyond its range.
        package var double: Double { Double(description) ?? .nan }

        /// Whether the value is whole, however it was written: `1.0` and `1e3` are.
        package var isInteger: Bool { decimal.exponent >= 0 }

        /// The value as an integer type, when it is whole and fits.
        package func exactly<Value: FixedWidthInteger>(_ type: Value.Type = Value.self) -> Value? {
            if let value = Value(description) { return value }
            let parts = decimal
            guard (0...Value.bitWidth).contains(parts.exponent) else { return nil }
            let digits = parts.digits.map(String.init).joined()
            return Value((parts.isNegative ? "-0" : "0") + digits + String(repeating: "0", count: parts.exponent))
        }

        /// The value in a form that every spelling of it shares.
        package var decimal: Parts { Parts(description) }
    }
}

extension JSON.Number {
    /// A number as `digits` × 10^`exponent`, with no zero at either end of `digits`. Zero has no digits.
    package struct Parts: Hashable, Sendable {
        package private(set) var isNegative: Bool = false
        /// Values from 0 to 9, the most significant first.
        package private(set) var digits: [UInt8] = []
        package private(set) var exponent: Int = 0

        fileprivate init(_ text: String) {
            let mantissa: Substring.UTF8View = text.utf8.prefix { $0 | 0x20 != UInt8(ascii: "e") }
            var isFraction = false
            for byte in mantissa where byte != UInt8(ascii: "-") {
                if byte == UInt8(ascii: ".") {
                    isFraction = true
                    continue
                }
                if isFraction { exponent -= 1 }
                if byte != UInt8(ascii: "0") || !digits.isEmpty { digits.append(byte - UInt8(ascii: "0")) }
            }
            while digits.last == 0 {
                digits.removeLast()
                exponent += 1
            }
            // The parser bounds the exponent's length, so it fits.
            exponent = digits.isEmpty ? 0 : exponent + (Int(text[mantissa.endIndex...].dropFirst()) ?? 0)
            isNegative = !digits.isEmpty && text.hasPrefix("-")
        }

        fileprivate func hasSmallerMagnitude(than other: Self) -> Bool {
            if digits.isEmpty || other.digits.isEmpty { return !other.digits.isEmpty }
            let order = digits.count + exponent
            let otherOrder = other.digits.count + other.exponent
            return order == otherOrder ? digits.lexicographicallyPrecedes(other.digits) : order < otherOrder
        }
    }
}

extension JSON.Number: Hashable, Comparable {
    package static func == (left: Self, right: Self) -> Bool {
        left.description == right.description || left.decimal == right.decimal
    }

    package static func < (left: Self, right: Self) -> Bool {
        let left = left.decimal
        let right = right.decimal
        if left.isNegative != right.isNegative { return left.isNegative }
        return left.isNegative ? right.hasSmallerMagnitude(than: left) : left.hasSmallerMagnitude(than: right)
    }

    package func hash(into hasher: inout Hasher) { hasher.combine(decimal) }
}
