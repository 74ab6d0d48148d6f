import FoundationEssentials
import Tenon
import TenonAgents
import TenonEvaluations
import TenonJSON
import TenonSession

/// Takes cases one by one through a team, saving and showing each result as it comes.
struct CaseRun {
    /// So many cases in a row with one error mean that the fault is not the cases'.
    private static let maximumRepeatedErrors: Int = 3

    let cases: [Case]
    let file: ResultsFile?
    let traceURL: URL?
    let printsJSON: Bool

    /// A result for each case, in order. The team is only made if some case has still to run.
    func results(makeTeam: () async throws -> Team) async throws -> [CaseResult] {
        let saved = cases.compactMap { file?.finished[$0.id] }
        if !saved.isEmpty { Console.note("\(saved.count) of \(cases.count) cases are done already.", style: .dim) }
        guard saved.count < cases.count else {
            for result in saved { show(result) }
            return saved
        }
        let trace: Trace? = traceURL.map { _ in Trace() }
        try save(trace)
        let team = try await makeTeam()
        do {
            let results = try await team.closing { try await run(with: team, trace: trace) }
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
        var results: [CaseResult] = []
        for next in cases {
            if let saved = file?.finished[next.id] {
                results.append(saved)
                show(saved)
                continue
            }
            Console.progress(progress(after: results))
            let session = team.session(
                instructions: next.instructions, tools: next.inlineTools ?? [])
            session.trace = trace
            let result = try await next.run(in: session)
            try file?.append(result, of: next)
            results.append(result)
            show(result)
            if let error = result.error,
                results.suffix(Self.maximumRepeatedErrors).count(where: { $0.error == error })
                    == Self.maximumRepeatedErrors
            {
                throw TenonError(
                    .casesFailing, "Stopped after \(Self.maximumRepeatedErrors) cases in a row with one error. \(error)"
                )
            }
        }
        return results
    }

    private func progress(after results: [CaseResult]) -> String {
        let count = "Case \(results.count + 1) of \(cases.count)"
        guard !results.isEmpty else { return count }
        let left: Double =
            results.map(\.seconds).reduce(0, +) / Double(results.count) * Double(cases.count - results.count)
        let time = left < 90 ? "\(left.fixed(0)) s" : "\((left / 60).fixed(0)) min"
        return "\(count), \(results.count { $0.passed == true }) passed, about \(time) left"
    }

    private func show(_ result: CaseResult) { if printsJSON { Console.print(json: result.json) } }

    private func save(_ trace: Trace?) throws {
        if let traceURL, let trace { try File.replace(traceURL, with: trace.jsonString) }
    }
}

extension TenonError.Code {
    fileprivate static let casesFailing: Self = Self(rawValue: "cases_failing")
}
