import TenonEvaluations
import TenonSupport

/// A run's results, for a person.
struct Scoreboard {
    let cases: [Case]
    /// One for each case.
    let results: [CaseResult]

    var overall: PassRate { PassRate(results.compactMap(\.passed)) }

    /// Each case that did not pass cleanly, beside what was expected.
    var failures: String {
        zip(cases, results).filter { $1.passed != true || !$1.flaws.isEmpty }.map { source, result in
            let parts: KeyValuePairs<String, [String]> = [
                "prompt": source.prompts, "expected": source.expectations,
                "called": result.calls.map(CaseResult.describe),
                "answered": result.answer.isEmpty ? [] : [result.answer],
                "confusion": result.passed == false && result.error == nil
                    ? source.confusions(in: result).map { $0.sentence() } : [],
                "problem": (result.error.map { [$0] } ?? result.faults)
                    + result.flaws.map { "a turn ended badly: \($0)" },
            ]
            let rows: [[String]] = parts.flatMap { label, lines in
                lines.enumerated().map { ["", $0 == 0 ? label : "", $1.excerpt(400)] }
            }
            return "\(result.passed == false ? "✘" : "•") \(source.id)\n\(Table(rows: rows).text)\n\n"
        }
        .joined()
    }

    var table: String {
        let groups = results.byCategory + [("all", results)]
        let rows: [[String]] = groups.map { name, members in
            let rate = PassRate(members.compactMap(\.passed))
            let score: [String] = [
                "\(rate.passed)/\(rate.total)", rate.share.percentage,
                "\(rate.interval.lowerBound.percentage) to \(rate.interval.upperBound.percentage)",
            ]
            return [name] + (rate.total > 0 ? score : ["", "", ""]) + ["\(members.map(\.seconds).median.fixed(1)) s"]
        }
        let header: [String] = ["category", "passed", "share", "95% interval", "median time"]
        return Table(rows: [header] + rows, numberColumns: [1, 2, 3, 4]).text
            + "\n\nInvalid calls: \(results.map(\.invalidCalls).reduce(0, +)). Turns that ended badly: "
            + "\(results.flatMap(\.flaws).count). Errors: \(results.count { $0.error != nil })."
    }
}

extension [CaseResult] {
    /// The results of each category, in the order in which the categories first appear.
    var byCategory: [(String, [CaseResult])] {
        var groups = Dictionary(grouping: self, by: \.category)
        return compactMap { result in groups.removeValue(forKey: result.category).map { (result.category, $0) } }
    }
}

extension Double {
    var percentage: String { "\((self * 100).fixed(1))%" }
}
