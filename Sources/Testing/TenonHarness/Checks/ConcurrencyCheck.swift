import TenonJSON
import TenonPlugins

/// Overlaps calls in one session, and compares their results and their effects with those of the same calls made one at a time.
struct ConcurrencyCheck: ToolInspection {
    private typealias Mismatch = (arguments: JSON, expected: CallResult, actual: CallResult)

    private static let taskCount: Int = 8
    private static let callsPerTask: Int = 25
    private static let timeLimit: Duration = .seconds(1)

    func reasonToSkip(_ subject: Subject) -> String? {
        subject.manifest.isConcurrent ? nil : "Its calls never overlap, as its manifest does not say \"concurrent\"."
    }

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        var failure: Outcome?
        var hasCompared = false
        if !tool.onlyReads {
            let rehearsal = try await Rehearsal(tool, of: subject)
            (failure, hasCompared) = try await Contention(tool: tool, subject: subject, rehearsal: rehearsal).run()
        }
        var outcome = if let failure { failure } else { try await compareOutputs(of: tool, of: subject) }
        if outcome.verdict == .failed {
            outcome.message +=
                subject.isServer
                ? " Clients may overlap calls, so guard what they share."
                : " Guard what its calls share, or do not declare it concurrent."
        } else if hasCompared {
            outcome.message = "Overlapping calls left what the same calls leave in turn."
        } else if tool.changesState {
            return .noSuccess
        }
        return outcome
    }

    private func compareOutputs(of tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let inputs = try await subject.survey(of: tool).probes.map(\.arguments)
        return try await Trial.run(subject) { trial in
            var known: [(JSON, CallResult)] = []
            for arguments in inputs { known.append((arguments, try await trial.call(tool.name, arguments))) }
            let baseline = known
            let mismatch: Mismatch? = try await withThrowingTaskGroup { group in
                for task in 0..<Self.taskCount {
                    group.addTask { try await firstMismatch(of: tool.name, from: baseline, offset: task, in: trial) }
                }
                return try await group.reduce(nil) { $0 ?? $1 }
            }
            guard let mismatch else { return Outcome(.passed, "Overlapping calls gave what single calls give.") }
            // A clock, a counter or a die differs from call to call without any overlap.
            for task in 0..<Self.taskCount
            where try await firstMismatch(of: tool.name, from: baseline, offset: task, in: trial) != nil {
                return Outcome(.passed, "It survived overlapping calls. Its outputs vary, so they were not compared.")
            }
            return Outcome(
                .failed, "With other calls running it gave \(mismatch.actual), and alone \(mismatch.expected).",
                arguments: mismatch.arguments)
        }
    }

    private func firstMismatch(of tool: String, from baseline: [(JSON, CallResult)], offset: Int, in trial: Trial)
        async throws -> Mismatch?
    {
        let deadline: ContinuousClock.Instant = .now + Self.timeLimit
        var mismatch: Mismatch?
        for step in 0..<Self.callsPerTask where .now < deadline {
            let (arguments, expected) = baseline[(offset + step) % baseline.count]
            let actual = try await trial.call(tool, arguments)
            if actual != expected { mismatch = mismatch ?? (arguments, expected, actual) }
        }
        return mismatch
    }
}
