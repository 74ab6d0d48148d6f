import FoundationEssentials
import TenonEvaluations
import TenonJSON
import TenonSupport

extension Command {
    static let compare = Command(
        name: "eval compare", summary: "Compare two runs of the same cases, case by case.",
        operands: [
            Operand("BEFORE", "The results of one run, from --output or --json."),
            Operand("AFTER", "Those of another."),
        ],
        flags: [.json]
    ) { arguments in
        let runs: [[CaseResult]] = try arguments.operands.map {
            try ResultsFile.read(URL(filePath: $0)).filter { $0.passed != nil }
        }
        let pair = RunPair(before: runs[0], after: runs[1])
        guard !pair.shared.isEmpty else {
            throw TenonError(.invalidInput, "The two files have no scored case in common. Run the same cases for both.")
        }
        let unpaired = runs[0].count + runs[1].count - 2 * pair.shared.count
        if unpaired > 0 { Console.note("Left out, as only one of the runs has them: \(unpaired).", style: .dim) }
        if arguments.has(.json) { Console.print(json: pair.json) } else { Console.print(pair.text) }
        return .done
    }
}

private struct RunPair {
    private let before: [String: CaseResult]
    /// The later run's results for the cases that both have.
    let shared: [CaseResult]

    init(before: [CaseResult], after: [CaseResult]) {
        let earlier = Dictionary(before.map { ($0.id, $0) }) { $1 }
        self.before = earlier
        shared = after.filter { earlier[$0.id] != nil }
    }

    var text: String {
        let rows: [[String]] = shared.byCategory.map { name, results in
            let part = comparison(results)
            return [name]
                + [part.count, part.kept + part.broken, part.kept + part.fixed, part.fixed, part.broken].map(
                    String.init)
        }
        let table = Table(
            rows: [["category", "cases", "before", "after", "fixed", "broken"]] + rows, numberColumns: [1, 2, 3, 4, 5])
        let lists: [String] = [("Fixed", changed(to: true)), ("Broken", changed(to: false))].filter { !$1.isEmpty }
            .map { "\($0): \($1.joined(separator: ", "))" }
        let times: [String] = [shared.compactMap { before[$0.id] }, shared].map {
            "\($0.map(\.seconds).median.fixed(1)) s"
        }
        return ([table.text, ""] + lists + ["Median time: \(times[0]) → \(times[1])", "\(comparison(shared))"]).joined(
            separator: "\n")
    }

    var json: JSON {
        let whole = comparison(shared)
        return [
            "cases": JSON(whole.count), "fixed": .array(changed(to: true).map(JSON.string)),
            "broken": .array(changed(to: false).map(JSON.string)), "difference": JSON(whole.difference),
            "interval": [JSON(whole.interval.lowerBound), JSON(whole.interval.upperBound)], "p": JSON(whole.pValue),
        ]
    }

    private func comparison(_ results: [CaseResult]) -> PairedComparison {
        PairedComparison(results.map { (before[$0.id]?.passed == true, $0.passed == true) })
    }

    private func changed(to passed: Bool) -> [String] {
        shared.filter { $0.passed == passed && before[$0.id]?.passed != passed }.map(\.id)
    }
}
