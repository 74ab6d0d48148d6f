import TenonEvaluations
import TenonSupport
import Testing

@Suite struct StatisticsTests {
    @Test(arguments: [(81, 263, "0.2553", "0.3662"), (0, 20, "0.0000", "0.1611"), (1, 29, "0.0061", "0.1718")])
    func wilsonIntervals(passed: Int, total: Int, low: String, high: String) {
        let interval = PassRate((0..<total).map { $0 < passed }).interval
        #expect([interval.lowerBound.fixed(4), interval.upperBound.fixed(4)] == [low, high])
    }

    func comparison(fixed: Int, broken: Int, same: Int) -> PairedComparison {
        PairedComparison(
            Array(repeating: (false, true), count: fixed) + Array(repeating: (true, false), count: broken)
                + Array(repeating: (true, true), count: same))
    }

    @Test(arguments: [(0, 0, "1.0000"), (6, 0, "0.0313"), (2, 10, "0.0386"), (5000, 5000, "1.0000")])
    func exactPValues(fixed: Int, broken: Int, expected: String) {
        #expect((comparison(fixed: fixed, broken: broken, same: 3).pValue + 1e-9).fixed(4) == expected)
    }

    @Test func aComparisonReadsAsASentence() {
        #expect(
            comparison(fixed: 10, broken: 2, same: 88).description
                == "90 → 98 of 100 pass (10 fixed, 2 broken): +8.0 points, 95% interval +1.1 to +14.6, p = 0.039")
    }
}
