import TenonJSON
import TenonPlugins
import TenonSchema
import TenonSupport

/// Calls a tool with arguments from all over its schema, and shrinks any that break it.
struct ArgumentsCheck: ToolInspection {
    /// A slow tool gets fewer calls.
    private static let timeLimit: Duration = .seconds(30)
    /// Shrinking a hang waits this long at each step. The result is then tried with the full timeout.
    private static let shortTimeout: Duration = .milliseconds(500)

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let inputs =
            try subject.harness.replayedArguments.map { try [checked($0, for: tool)] }
            ?? Inputs(for: tool, of: subject).all
        var made: [JSON] = []
        var replies: [CallResult] = []
        do {
            let deadline: ContinuousClock.Instant = .now + Self.timeLimit
            let withheld: String? = try await Trial.run(subject) { trial in
                for arguments in inputs where .now < deadline {
                    made.append(arguments)
                    replies.append(try await trial.call(tool.name, arguments))
                }
                return trial.allowance.missingFlags(for: tool)
            }
            let successes = replies.count(where: \.succeeded)
            let summary = "\(successes) of \(replies.count.counting("call")) succeeded, and none broke it."
            if successes > 0 { return Outcome(.passed, summary) }
            if subject.hasSucceeded(tool.name) {
                return Outcome(
                    .untested,
                    "\(summary) They reached no further than its first check\(withheld.map { ". Pass \($0) --grant-generated" } ?? ".")"
                )
            }
            guard let first = replies.first else {
                return Outcome(.untested, "No arguments were found. Add an example.")
            }
            let remedy = withheld.map { ", and pass \($0)" } ?? "."
            return Outcome(.untested, "\(summary) The first gave \(first). Add a case that succeeds\(remedy)")
        } catch let breach as Breach {
            return try await explain(breach, after: made, of: tool, in: subject)
        } catch let obstacle as Obstacle {
            return Outcome(.untested, obstacle.reason)
        }
    }

    private func checked(_ arguments: JSON, for tool: Manifest.Entry) throws -> JSON {
        if tool.accepts(arguments) { return arguments }
        let reason = tool.parameters.violations(in: arguments).first?.description ?? "they must be an object"
        throw TenonError(.invalidInput, "\(tool.name) would never get these arguments: \(reason).")
    }

    /// Finds the one call that causes a breach. That may be the last but one, since a plugin can break after it replies.
    private func explain(_ breach: Breach, after calls: [JSON], of tool: Manifest.Entry, in subject: Subject)
        async throws -> Outcome
    {
        func tryAlone(_ arguments: JSON, timeout: Duration?) async throws -> Breach? {
            do {
                try await Trial.run(subject, under: .init(timeout: timeout)) { try await $0.call(tool.name, arguments) }
                return nil
            } catch let breach as Breach {
                return breach
            }
        }
        let timeout: Duration? = breach.kind == .hang ? min(subject.harness.options.timeout, Self.shortTimeout) : nil
        for suspect in calls.suffix(2).reversed() {
            guard try await tryAlone(suspect, timeout: timeout)?.kind == breach.kind else { continue }
            let small = try await Shrinker.shrink(suspect, startTime: subject.startTime, isValid: tool.accepts) {
                try await tryAlone($0, timeout: timeout)?.kind == breach.kind
            }
            for arguments in small == suspect ? [small] : [small, suspect] {
                guard let confirmed = try await tryAlone(arguments, timeout: nil) else { continue }
                var outcome = Outcome(confirmed)
                outcome.arguments = arguments
                outcome.failsAlone = true
                return outcome
            }
        }
        var outcome = Outcome(breach)
        if !calls.isEmpty {
            outcome.message += "\nThat was after \(calls.count.counting("call")), and the last alone does not do it."
        }
        return outcome
    }
}
