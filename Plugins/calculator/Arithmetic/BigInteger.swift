/// An integer of any size, with schoolbook arithmetic.
struct BigInteger: Equatable {
    private static let digitsPerLimb: Int = 9
    private static let base: Int = 1_000_000_000

    /// The magnitude, least significant limb first and without leading zeros.
    private let limbs: [Int]
    let isNegative: Bool

    private init(limbs: [Int], isNegative: Bool = false) {
        self.limbs = Array(limbs[..<(limbs.lastIndex { $0 != 0 }.map { $0 + 1 } ?? 0)])
        self.isNegative = isNegative && !self.limbs.isEmpty
    }

    init(_ value: Int) {
        let base = UInt(Self.base)
        let limbs = sequence(first: value.magnitude) { $0 < base ? nil : $0 / base }.map { Int($0 % base) }
        self.init(limbs: limbs, isNegative: value < 0)
    }

    /// Reads a run of ASCII digits.
    init(digits: String) {
        let values = digits.utf8.map { Int($0) - Int(UInt8(ascii: "0")) }
        let limbs = stride(from: values.count, to: 0, by: -Self.digitsPerLimb).map { end in
            values[max(0, end - Self.digitsPerLimb)..<end].reduce(0) { $0 * 10 + $1 }
        }
        self.init(limbs: limbs)
    }

    var isZero: Bool { limbs.isEmpty }
    var magnitude: BigInteger { BigInteger(limbs: limbs) }
    var digitCount: Int { limbs.last.map { (limbs.count - 1) * Self.digitsPerLimb + String($0).count } ?? 1 }

    static prefix func - (value: BigInteger) -> BigInteger {
        BigInteger(limbs: value.limbs, isNegative: !value.isNegative)
    }

    static func + (left: BigInteger, right: BigInteger) -> BigInteger {
        let (large, small) = left.isSmallerInMagnitude(than: right) ? (right, left) : (left, right)
        let sign = left.isNegative == right.isNegative ? 1 : -1
        var limbs = large.limbs + [0]
        var carry = 0
        for index in limbs.indices {
            let sum = limbs[index] + sign * (index < small.limbs.count ? small.limbs[index] : 0) + carry
            carry = sum < 0 ? -1 : sum / base
            limbs[index] = sum - carry * base
        }
        return BigInteger(limbs: limbs, isNegative: large.isNegative)
    }

    static func * (left: BigInteger, right: BigInteger) -> BigInteger {
        var limbs = [Int](repeating: 0, count: left.limbs.count + right.limbs.count)
        for (row, factor) in left.limbs.enumerated() {
            var carry = 0
            for (column, limb) in right.limbs.enumerated() {
                let sum = limbs[row + column] + factor * limb + carry
                (carry, limbs[row + column]) = sum.quotientAndRemainder(dividingBy: base)
            }
            limbs[row + right.limbs.count] = carry
        }
        return BigInteger(limbs: limbs, isNegative: left.isNegative != right.isNegative)
    }

    /// Divides, rounding toward zero. The divisor must not be zero.
    func quotientAndRemainder(dividingBy divisor: BigInteger) -> (quotient: BigInteger, remainder: BigInteger) {
        let step = divisor.magnitude
        var quotient = limbs
        var remainder = BigInteger(0)
        for index in limbs.indices.reversed() {
            remainder = BigInteger(limbs: [limbs[index]] + remainder.limbs)
            // The leading limbs give the quotient's limb to within one, so start just below it and count up.
            let lowest = max(0, step.limbs.count - 3)
            quotient[index] = max(0, Int(remainder.value(from: lowest) / step.value(from: lowest)) - 1)
            remainder = remainder + -(step * BigInteger(quotient[index]))
            while !remainder.isSmallerInMagnitude(than: step) {
                remainder = remainder + -step
                quotient[index] += 1
            }
        }
        return (
            BigInteger(limbs: quotient, isNegative: isNegative != divisor.isNegative),
            isNegative ? -remainder : remainder
        )
    }

    private func value(from lowest: Int) -> Double {
        limbs.dropFirst(lowest).reversed().reduce(0) { $0 * Double(Self.base) + Double($1) }
    }

    private func isSmallerInMagnitude(than other: BigInteger) -> Bool {
        guard limbs.count == other.limbs.count else { return limbs.count < other.limbs.count }
        return limbs.reversed().lexicographicallyPrecedes(other.limbs.reversed())
    }
}

extension BigInteger: CustomStringConvertible {
    var description: String {
        guard let leading = limbs.last else { return "0" }
        let rest = limbs.dropLast().reversed().map { String($0 + Self.base).dropFirst() }
        return (isNegative ? "-" : "") + String(leading) + rest.joined()
    }
}
