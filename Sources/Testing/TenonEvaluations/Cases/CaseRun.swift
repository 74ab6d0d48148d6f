package import TenonSession
import TenonSupport

/// Runs cases, several at once if asked to, and saves each result as it comes.
package struct CaseRun {
    /// So many cases in a row with one error mean that the fault is not the cases'.
    private static let maximumRepeatedErrors: Int = 3

    private let cases: [Case]
    private let file: ResultsFile?
    private let jobs: Int

    /// `jobs` is how many cases run at once. A local model shares its forward passes among them.
    package init(cases: [Case], file: ResultsFile?, jobs: Int) {
        self.cases = cases
        self.file = file
        self.jobs = jobs
    }

    /// The results that an earlier run left in the file.
    package var saved: [CaseResult] { cases.compactMap { file?.finished[$0.id] } }

    /// A result for each case, in order.
    ///
    /// - Parameters:
    ///   - session: Makes a new session for a case.
    ///   - onResult: Is given the results so far whenever there is one more, whichever case ends first.
    package func results(
        in session: @escaping @Sendable (Case) -> LanguageModelSession, onResult: ([CaseResult]) -> Void
    )
        async throws -> [CaseResult]
    {
        var finished = file?.finished ?? [:]
        var results: [CaseResult] = []
        var waiting = cases.filter { finished[$0.id] == nil }[...]
        func report() throws {
            while results.count < cases.count, let next = finished[cases[results.count].id] {
                results.append(next)
                onResult(results)
                try stopIfErrorRepeats(in: results)
            }
        }
        try report()
        try await withThrowingTaskGroup(of: (Case, CaseResult).self) { group in
            func startNext() {
                guard let next = waiting.popFirst() else { return }
                group.addTask { (next, try await next.run(in: session(next))) }
            }
            for _ in 0..<jobs { startNext() }
            for try await (source, result) in group {
                try file?.append(result, of: source)
                finished[source.id] = result
                try report()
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
}

extension TenonError.Code {
    fileprivate static let casesFailing: Self = Self(rawValue: "cases_failing")
}
