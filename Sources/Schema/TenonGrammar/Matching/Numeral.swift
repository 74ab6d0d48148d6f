/// The beginning of a number, which can always be completed to a member of its rule.
///
/// A digit must suit a number without an exponent. Otherwise, with a maximum of 10, a model could write 25 and
/// then be forced to add `e-1`.
struct Numeral: Equatable, Sendable {
    private enum Part: UInt8 {
        case start, whole, zero, fraction, exponentMark, exponent
    }

    private typealias Units = NumberRule.Units

    /// The most digits on either side of the point, where only the syntax is checked.
    private static let longestPart: Int = 32
    private static let longestExponent: Int = 3
    /// A larger exponent moves every number off the grid.
    private static let largestShift: Int = NumberRule.wholeDigits + NumberRule.fractionDigits

    /// The value of the digits before any exponent. It stays 0 unless the rule is checked.
    private var magnitude: Units = 0
    private var exponent: Int16 = 0
    private var part: Part = .start
    /// How many digits the current part has.
    private var digits: UInt8 = 0
    private var isNegative: Bool = false
    private var hasNegativeExponent: Bool = false

    static let firstBytes: ByteSet = "-0123456789"
    static let bytes: ByteSet = "+-.0123456789Ee"

    var code: UInt64 {
        let flags = Int(part.rawValue) << 2 | (isNegative ? 2 : 0) | (hasNegativeExponent ? 1 : 0)
        return UInt64(truncatingIfNeeded: magnitude).mixed(with: magnitude >> 64)
            .mixed(with: Int(exponent) << 16 | Int(digits) << 8 | flags)
    }

    func isComplete(in rule: NumberRule) -> Bool {
        guard digits > 0 else { return false }
        return !rule.isChecked || isMember(shiftedBy: Int(hasNegativeExponent ? -exponent : exponent), of: rule)
    }

    func appending(_ byte: UInt8, in rule: NumberRule) -> Self? {
        var next = self
        switch (Unicode.Scalar(byte), part) {
        case ("-", .start) where !isNegative:
            next.isNegative = true
        case ("0"..."9", _):
            guard next.append(digit: byte - UInt8(ascii: "0"), isChecked: rule.isChecked) else { return nil }
        case (".", .whole), (".", .zero):
            next.part = .fraction
            next.digits = 0
        case ("e", .whole), ("E", .whole), ("e", .fraction), ("E", .fraction):
            guard digits > 0 else { return nil }
            next.part = .exponentMark
            next.digits = 0
        case ("+", .exponentMark), ("-", .exponentMark):
            next.part = .exponent
            next.hasNegativeExponent = byte == UInt8(ascii: "-")
        default:
            return nil
        }
        if rule.isInteger, next.part == .fraction || next.part == .exponentMark { return nil }
        return !rule.isChecked || next.canFinish(in: rule) ? next : nil
    }

    private mutating func append(digit: UInt8, isChecked: Bool) -> Bool {
        digits += 1
        switch part {
        case .zero:
            return false
        case .start, .whole:
            part = part == .start && digit == 0 ? .zero : .whole
            guard digits <= (isChecked ? NumberRule.wholeDigits : Self.longestPart) else { return false }
            if isChecked { magnitude = magnitude * 10 + Units(digit) * NumberRule.one }
        case .fraction:
            guard digits <= (isChecked ? NumberRule.fractionDigits : Self.longestPart) else { return false }
            if isChecked { magnitude += Units(digit) * lastPlace }
        case .exponentMark, .exponent:
            part = .exponent
            guard digits <= Self.longestExponent else { return false }
            if isChecked { exponent = exponent * 10 + Int16(digit) }
        }
        return true
    }

    private var lastPlace: Units { NumberRule.powersOfTen[NumberRule.fractionDigits - Int(digits)] }

    private func canFinish(in rule: NumberRule) -> Bool {
        switch part {
        case .start:
            return hasMember(from: 1, below: NumberRule.beyond, of: rule)
        case .zero:
            return hasMember(from: 0, below: NumberRule.one, of: rule)
        case .whole:
            return NumberRule.powersOfTen[0...NumberRule.wholeDigits - Int(digits)].contains { scale in
                hasMember(from: magnitude * scale, below: (magnitude + NumberRule.one) * scale, of: rule)
            }
        case .fraction:
            return hasMember(from: magnitude, below: magnitude + lastPlace, of: rule)
        case .exponentMark:
            return (0...Self.largestShift).contains {
                isMember(shiftedBy: $0, of: rule) || isMember(shiftedBy: -$0, of: rule)
            }
        case .exponent:
            return (0...Self.longestExponent - Int(digits)).contains { more in
                let scale = Int(NumberRule.powersOfTen[more])
                return (Int(exponent) * scale..<(Int(exponent) + 1) * scale).prefix(Self.largestShift + 1)
                    .contains { isMember(shiftedBy: hasNegativeExponent ? -$0 : $0, of: rule) }
            }
        }
    }

    private func hasMember(from low: Units, below end: Units, of rule: NumberRule) -> Bool {
        rule.first(in: isNegative ? (1 - end)...(-low) : low...(end - 1)) != nil
    }

    private func isMember(shiftedBy places: Int, of rule: NumberRule) -> Bool {
        var value = magnitude
        if places != 0 {
            guard abs(places) <= Self.largestShift else { return false }
            let scale = NumberRule.powersOfTen[abs(places)]
            guard places < 0 ? value % scale == 0 : value < NumberRule.beyond / scale else { return false }
            value = places < 0 ? value / scale : value * scale
        }
        return hasMember(from: value, below: value + 1, of: rule)
    }
}
