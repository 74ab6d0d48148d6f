import FoundationEssentials
import Tenon
import TenonAgents
import TenonEvaluations
import TenonJSON
import TenonSession

/// Takes cases through a team, saving and showing each result as it comes.
struct CaseRun {
    /// So many cases in a row with one error mean that the fault is not the cases'.
    private static let maximumRepeatedErrors: Int = 3

    let cases: [Case]
    let file: ResultsFile?
    /// How many cases run at once. A local model shares its forward passes among them.
    let jobs: Int
    let traceFile: TraceFile?
    let printsJSON: Bool

    /// A result for each case, in order. The model is only loaded if some case has still to run.
    func results(with team: Team) async throws -> [CaseResult] {
        let saved = cases.compactMap { file?.finished[$0.id] }
        if !saved.isEmpty { Console.note("\(saved.count) of \(cases.count) cases are done already.", style: .dim) }
        guard saved.count < cases.count else {
            for result in saved { show(result) }
            return saved
        }
        let trace: Trace? = traceFile.map { _ in Trace() }

        do {
            let results = try await run(with: team, trace: trace)
            try save(trace)
            return results
        } catch {
            try? save(trace)
            throw error
        }
    }

    private func run(with team: Team, trace: Trace?) async throws -> [CaseResult] {
        // Loading is no part of the first case's time, and a model that is missing fails once.
        try await (team.members[0].model as? LocalLanguageModel)?.load()
        var finished = file?.finished ?? [:]
        var results: [CaseResult] = []
        var waiting = cases.filter { finished[$0.id] == nil }[...]
        try await withThrowingTaskGroup(of: (Case, CaseResult).self) { group in
            func startNext() {
                guard let next = waiting.popFirst() else { return }
                group.addTask {
                    let session = team.session(instructions: next.instructions, tools: next.inlineTools ?? [])
                    session.trace = trace
                    return (next, try await next.run(in: session))
                }
            }
            Console.progress(progress(after: cases.compactMap { finished[$0.id] }))
            for _ in 0..<jobs { startNext() }
            for try await (source, result) in group {
                try file?.append(result, of: source)
                finished[source.id] = result
                // Results are shown in the order of the cases, whichever ends first.
                while results.count < cases.count, let next = finished[cases[results.count].id] {
                    results.append(next)
                    show(next)
                    try stopIfErrorRepeats(in: results)
                }
                if results.count < cases.count { Console.progress(progress(after: results)) }
                startNext()
            }
        }
        return results
    }

    private func stopIfErrorRepeats(in results: [CaseResult]) throws {
        let last = results.suffix(Self.maximumRepeatedErrors).map(\.error)
        guard let error = last.last ?? nil, last.count(where: { $0 == error }) == Self.maximumRepeatedErrors else {
            return
        }
        throw TenonError(
            .casesFailing, "Stopped after \(Self.maximumRepeatedErrors) cases in a row with one error. \(error)")
    }

    private func progress(after results: [CaseResult]) -> String {
        let count = "Case \(results.count + 1) of \(cases.count)"
        guard !results.isEmpty else { return count }
        let left: Double =
            results.map(\.seconds).reduce(0, +) / Double(results.count) * Double(cases.count - results.count)
            / Double(jobs)
        let time = left < 90 ? "\(left.fixed(0)) s" : "\((left / 60).fixed(0)) min"
        return "\(count), \(results.count { $0.passed == true }) passed, about \(time) left"
    }

    private func show(_ result: CaseResult) { if printsJSON { Console.print(json: result.json) } }

    private func save(_ trace: Trace?) throws {
        if let trace { try traceFile?.save(trace) }
    }
}

extension TenonError.Code {
    fileprivate static let casesFailing: Self = Self(rawValue: "cases_failing")
}
