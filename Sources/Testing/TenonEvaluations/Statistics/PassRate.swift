/// How many of some trials passed, and how far that can be trusted.
package struct PassRate: Sendable, Equatable {
    /// How many standard deviations hold 95% of a normal distribution.
    static let z: Double = 1.959964

    package let passed: Int
    package let total: Int

    package init(_ outcomes: [Bool]) {
        passed = outcomes.count { $0 }
        total = outcomes.count
    }

    package var share: Double { total == 0 ? 0 : Double(passed) / Double(total) }

    /// Wilson's 95% interval, which stays sound for few trials and for shares near 0 or 1.
    package var interval: ClosedRange<Double> {
        guard total > 0 else { return 0...1 }
        let count = Double(total)
        let square = Self.z * Self.z
        let centre: Double = (Double(passed) + square / 2) / (count + square)
        let reach = Self.z * (count * share * (1 - share) + square / 4).squareRoot() / (count + square)
        return max(centre - reach, 0)...min(centre + reach, 1)
    }
}
