import Glibc
import TenonSupport

/// Two runs of the same samples, compared sample by sample, which detects far smaller changes than two totals do.
public struct PairedComparison: Sendable, Equatable, CustomStringConvertible {
    /// How many samples both runs scored.
    public let count: Int
    /// How many passed in both.
    public let kept: Int
    /// How many failed before and pass now.
    public let fixed: Int
    /// How many passed before and fail now.
    public let broken: Int

    package init(_ outcomes: [(before: Bool, after: Bool)]) {
        count = outcomes.count
        kept = outcomes.count { $0.before && $0.after }
        fixed = outcomes.count { !$0.before && $0.after }
        broken = outcomes.count { $0.before && !$0.after }
    }

    /// The change in the share that passes, from -1 to 1.
    public var difference: Double { count == 0 ? 0 : Double(fixed - broken) / Double(count) }

    /// The 95% interval of the difference, by Agresti and Min's method.
    public var interval: ClosedRange<Double> {
        let total = Double(count + 2)
        let net = Double(fixed - broken)
        let reach = PassRate.z * (Double(fixed + broken + 1) - net * net / total).squareRoot() / total
        return max(net / total - reach, -1)...min(net / total + reach, 1)
    }

    /// How often chance alone would give a split as uneven: McNemar's exact two-sided test.
    public var pValue: Double {
        let changed = Double(fixed + broken)
        // Each binomial term is kept as a logarithm, since 2 to the power of a large run overflows.
        var term: Double = -changed * log(2)
        var tail: Double = 0
        for rarer in 0...min(fixed, broken) {
            tail += exp(term)
            term += log((changed - Double(rarer)) / Double(rarer + 1))
        }
        return min(2 * tail, 1)
    }

    /// The comparison as a sentence.
    public var description: String {
        func points(_ share: Double) -> String { (share > 0 ? "+" : "") + (share * 100).fixed(1) }
        return "\(kept + broken) → \(kept + fixed) of \(count) pass (\(fixed) fixed, \(broken) broken): "
            + "\(points(difference)) points, 95% interval \(points(interval.lowerBound)) to \(points(interval.upperBound)), "
            + (pValue < 0.001 ? "p < 0.001" : "p = \(pValue.fixed(3))")
    }
}
