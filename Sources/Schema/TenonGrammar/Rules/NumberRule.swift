import TenonJSON
import TenonSupport

/// A set of numbers. Those that are checked lie on a grid of 20 digits before the point and 18 after, where
/// arithmetic is exact.
final class NumberRule: Sendable {
    /// A number times 10^``fractionDigits``.
    typealias Units = Int128

    static let wholeDigits: Int = 20
    static let fractionDigits: Int = 18
    static let powersOfTen: [Units] = Array(sequence(first: 1) { $0 < beyond ? $0 * 10 : nil })
    static let one: Units = 1_000_000_000_000_000_000
    /// The first number past the grid.
    static let beyond: Units = one * one * 100
    static let grid: ClosedRange<Units> = (1 - beyond)...(beyond - 1)

    static let anyNumber = NumberRule(ranges: [grid], isInteger: false, isChecked: false)
    static let anyInteger = NumberRule(ranges: [grid], isInteger: true, isChecked: false)

    /// Sorted and disjoint.
    let ranges: [ClosedRange<Units>]
    let step: Units
    let excludedSteps: [Units]
    /// Whether the number is written without a fraction or an exponent.
    let isInteger: Bool
    /// Whether the digits matter, rather than only the syntax.
    let isChecked: Bool

    init(
        ranges: [ClosedRange<Units>], steps: [Units] = [], excludedSteps: [Units] = [], isInteger: Bool,
        isChecked: Bool = true
    ) {
        self.ranges = ranges
        self.excludedSteps = excludedSteps
        self.isInteger = isInteger
        step = steps.reduce(isInteger ? Self.one : 1, Self.leastCommonMultiple)
        self.isChecked = isChecked
    }

    /// The smallest member within `window`.
    func first(in window: ClosedRange<Units>) -> Units? {
        for index in ranges.partitionPoint(where: { $0.upperBound >= window.lowerBound })..<ranges.count {
            guard ranges[index].lowerBound <= window.upperBound else { break }
            if let member = firstMultiple(in: ranges[index].clamped(to: window)) { return member }
        }
        return nil
    }

    private func firstMultiple(in range: ClosedRange<Units>) -> Units? {
        let remainder: Units = step == 1 ? 0 : range.lowerBound % step
        var (next, overflowed) = range.lowerBound.addingReportingOverflow(remainder > 0 ? step - remainder : -remainder)
        // Unless an excluded step rules out every multiple, a few in a row cannot all be excluded.
        for _ in 0..<256 {
            guard !overflowed, next <= range.upperBound else { break }
            if !excludedSteps.contains(where: { next % $0 == 0 }) { return next }
            (next, overflowed) = next.addingReportingOverflow(step)
        }
        return nil
    }

    private static func leastCommonMultiple(_ left: Units, _ right: Units) -> Units {
        var divisor = left
        var rest = right
        while rest != 0 { (divisor, rest) = (rest, divisor % rest) }
        let (product, overflowed) = (left / divisor).multipliedReportingOverflow(by: right)
        return overflowed ? beyond : min(product, beyond)
    }
}

extension JSON.Number {
    init(units: NumberRule.Units) {
        let whole = String((units / NumberRule.one).magnitude)
        var fraction: Substring = String((units % NumberRule.one).magnitude + NumberRule.one.magnitude).dropFirst()
        while fraction.last == "0" { fraction.removeLast() }
        self = Self((units < 0 ? "-" : "") + whole + (fraction.isEmpty ? "" : ".\(fraction)")) ?? Self(0)
    }

    /// The nearest points of the grid on either side, which are equal for a number on it.
    var gridPoints: (below: NumberRule.Units, above: NumberRule.Units) {
        let parts = decimal
        let length = parts.digits.count + parts.exponent + NumberRule.fractionDigits
        var inner = NumberRule.beyond - 1
        var outer = NumberRule.beyond
        if length < NumberRule.powersOfTen.count {
            inner = (0..<max(length, 0)).reduce(0) {
                $0 * 10 + ($1 < parts.digits.count ? NumberRule.Units(parts.digits[$1]) : 0)
            }
            outer = length >= parts.digits.count ? inner : inner + 1
        }
        return parts.isNegative ? (-outer, -inner) : (inner, outer)
    }

    /// The distance between those multiples of this number that lie on the grid.
    var gridStep: NumberRule.Units {
        let parts = decimal
        let shift = parts.exponent + NumberRule.fractionDigits
        guard shift < 0 else { return gridPoints.above }
        var step: NumberRule.Units = parts.digits.reduce(0) { $0 * 10 + NumberRule.Units($1) }
        for _ in 0..<min(-shift, 128) {
            for factor: NumberRule.Units in [2, 5] where step % factor == 0 { step /= factor }
        }
        return step
    }
}
