import TenonJSON
import TenonPlugins

/// Makes the same calls in two sessions of one process. The second must not be able to tell that it came second.
struct SessionsCheck: Inspection {
    private struct Difference: Hashable {
        let position: Int
        let first: CallResult
        let second: CallResult
    }

    /// Time and chance also make outputs differ, but not in the same way this many times over.
    private static let repetitions: Int = 8

    func reasonToSkip(_ subject: Subject) -> String? {
        subject.isServer ? "A server's process has only one session." : nil
    }

    func steps(_ subject: Subject) -> [Step] { [Step { try await inspect(subject) }] }

    private func inspect(_ subject: Subject) async throws -> Outcome {
        var calls: [Call] = []
        for tool in subject.tools {
            calls +=
                (try? await subject.survey(of: tool).probes.prefix(1))?.map {
                    Call(tool: tool.name, arguments: $0.arguments)
                } ?? []
        }
        try Task.checkCancellation()
        guard !calls.isEmpty else { throw Obstacle(reason: "No ordinary call of it completes.") }
        // State shows only when the tool that reads it comes before the one that sets it.
        for order in calls.count == 1 ? [calls] : [calls, calls.reversed()] {
            var lasting: Set<Difference> = try await differences(over: order, in: subject)
            for _ in 1..<Self.repetitions where !lasting.isEmpty {
                lasting.formIntersection(try await differences(over: order, in: subject))
            }
            guard let leak = lasting.min(by: { $0.position < $1.position }) else { continue }
            var outcome = Outcome(
                subject.isBinding ? .warning : .failed,
                "\(order[leak.position].tool) gave \(leak.first) in a first session and \(leak.second) in a second, "
                    + "so sessions in one process share state."
                    + (subject.isBinding ? "" : " Keep it in the session, not in a global."))
            outcome.arguments = order[leak.position].arguments
            return outcome
        }
        return Outcome(.passed, "A second session saw nothing of the first.")
    }

    private func differences(over calls: [Call], in subject: Subject) async throws -> Set<Difference> {
        try await Trial.run(subject) { trial in
            var first: [CallResult] = []
            for call in calls { first.append(try await trial.call(call.tool, call.arguments)) }
            try await trial.openAnotherSession()
            var differences: Set<Difference> = []
            for (position, call) in calls.enumerated() {
                let second = try await trial.call(call.tool, call.arguments)
                guard second != first[position] else { continue }
                differences.insert(Difference(position: position, first: first[position], second: second))
            }
            return differences
        }
    }
}
