import FoundationEssentials
import TenonAgents
import TenonEvaluations
import TenonJSON
import TenonLocal
import TenonSession
import TenonSupport

extension Flag {
    fileprivate static let output = Flag(
        "output", "Save each result to a file, and resume from what it holds.", value: "FILE")
    fileprivate static let jobs = Flag("jobs", "Run this many cases at once (default: 1).", value: "N")
    fileprivate static let limit = Flag("limit", "Run only the first cases.", value: "N")
    fileprivate static let only = Flag("only", "Run only this case or category.", value: "NAME", isRepeatable: true)
    fileprivate static let threshold = Flag(
        "threshold", "Fail unless this share of the cases passes, from 0 to 1.", value: "SHARE")
}

extension Command {
    static let evaluate = Command(
        name: "eval", summary: "Measure how often a model makes the right calls and gives the right answer.",
        operands: [Operand("CASES", "A file with one JSON case on each line.")],
        flags: [.output, .jobs, .limit, .only, .threshold, .trace, .json] + AgentFlags.all,
        notes: """
            Example, with {"prompt": "What is 847 times 293?", "answer": "248171"} in cases.jsonl:
              tenon eval cases.jsonl --plugin calculator --threshold 0.9
            """, run: evaluateCases)

    private static func evaluateCases(_ arguments: Arguments) async throws -> ExitStatus {
        let threshold: Double? = try arguments.number(.threshold, in: 0...1)
        let cases = try chosenCases(arguments)
        guard threshold == nil || cases.contains(where: \.isScored) else {
            throw TenonError(.usage, "--threshold needs cases that have an 'expected' or an 'answer'.")
        }
        if cases.contains(where: \.needsHarness) {
            Console.note("Some cases have 'files' or 'http', which only 'tenon test --model' sets up.", style: .dim)
        }
        let jobs = try arguments.number(.jobs, in: 1...64) ?? 1
        let settings = AgentFlags.all.filter { arguments.has($0) && $0.name != Flag.threads.name }
            .map { "\($0.name)\(arguments.strings($0))" }.joined()
        let traceFile = try TraceFile(arguments, isNot: [URL(filePath: arguments.operands[0]), arguments.url(.output)])
        // A model or a server that samples of its own accord must still give the same results twice.
        var seeded = arguments
        if !arguments.has(.seed) { seeded.set(.seed, to: ["0"]) }
        let team = try await AgentFlags.team(seeded)
        let results = try await team.closing {
            let file = try arguments.url(.output).map {
                try ResultsFile($0, cases: cases, settings: settings, sources: team.digest())
            }
            let run = CaseRun(cases: cases, file: file, jobs: jobs)
            let done = run.saved.count
            if done > 0 { Console.note("\(done) of \(cases.count) cases are done already.", style: .dim) }
            // Loading is no part of the first case's time, and a model that is missing fails once.
            if done < cases.count { try await (team.members[0].model as? LocalLanguageModel)?.load() }
            let trace: Trace? = traceFile.map { _ in Trace() }
            defer { try? trace.map { try traceFile?.save($0) } }
            if done == 0 { Console.progress("Case 1 of \(cases.count)") }
            let results = try await run.results { next in
                let session = team.session(instructions: next.instructions, tools: next.inlineTools ?? [])
                session.trace = trace
                return session
            } onResult: { results in
                if arguments.has(.json), let last = results.last { Console.print(json: last.json) }
                if results.count < cases.count {
                    Console.progress(progress(after: results, of: cases.count, jobs: jobs))
                }
            }
            try trace.map { try traceFile?.save($0) }
            return results
        }
        let report = Scoreboard(cases: cases, results: results)
        if arguments.has(.json) { Console.note(report.table) } else { Console.print(report.failures + report.table) }

        if let threshold, report.overall.share < threshold {
            Console.note(
                "tenon: \(report.overall.share.percentage) passed, below the threshold of \(threshold.percentage).",
                style: .failure)
            return .failed
        }
        return report.results.allSatisfy { $0.error != nil } ? .failed : .done
    }

    private static func progress(after results: [CaseResult], of total: Int, jobs: Int) -> String {
        let left = results.map(\.seconds).reduce(0, +) / Double(results.count * jobs) * Double(total - results.count)
        let time = left < 90 ? "\(left.fixed(0)) s" : "\((left / 60).fixed(0)) min"
        return
            "Case \(results.count + 1) of \(total), \(results.count { $0.passed == true }) passed, about \(time) left"
    }

    private static func chosenCases(_ arguments: Arguments) throws -> [Case] {
        let limit = try arguments.number(.limit, in: 1...1_000_000_000) ?? .max
        let (all, wanted): ([Case], [String]) = (
            try Case.load(from: URL(filePath: arguments.operands[0])), arguments.strings(.only)
        )
        let names = all.map(\.category) + all.map(\.id)
        if let unknown = wanted.first(where: { !names.contains($0) }) {
            throw TenonError(.usage, "No case or category is named '\(unknown)'.\(unknown.suggestion(from: names))")
        }
        return Array(
            all.filter { wanted.isEmpty || wanted.contains($0.id) || wanted.contains($0.category) }.prefix(limit))
    }
}
