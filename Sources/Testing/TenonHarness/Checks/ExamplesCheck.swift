import TenonJSON
import TenonPlugins
import TenonProjects
import TenonSchema
import TenonSupport

/// Runs each example of the manifest in a session of its own.
struct ExamplesCheck: Inspection {
    func reasonToSkip(_ subject: Subject) -> String? {
        subject.tools.allSatisfy(\.examples.isEmpty) ? "Its manifest has no examples." : nil
    }

    func steps(_ subject: Subject) -> [Step] {
        subject.tools.filter { !$0.examples.isEmpty }.map { tool in
            Step(tool: tool.name) {
                var tally = Tally()
                for (index, example) in tool.examples.enumerated() {
                    try await Trial.run(subject, under: .init(rights: .examples)) { trial in
                        try await tally.run(example, of: tool, named: "Example \(index + 1)", in: trial)
                    }
                }
                return tally.outcome(counting: "example")
            }
        }
    }
}

/// Runs the lines of each case file in order and in one session, so that they can test its state.
struct CasesCheck: Inspection {
    func reasonToSkip(_ subject: Subject) -> String? {
        let names = subject.tools.map(\.name)
        if subject.caseFiles.flatMap(\.cases).contains(where: { names.contains($0.example.tool) }) { return nil }
        return subject.caseFiles.contains { $0.foreignCount > 0 }
            ? "The cases are for another plugin than \(subject.manifest.name)."
            : "There are no cases. Pass --cases FILE, or put \(PluginProject.caseFileName) in the project."
    }

    func steps(_ subject: Subject) -> [Step] {
        subject.caseFiles.filter { !$0.cases.isEmpty }.map { file in
            Step {
                var tally = Tally()
                try await Trial.run(subject, under: .init(rights: .cases)) { trial in
                    for (line, example, replies) in file.cases {
                        guard let tool = subject.tools.first(where: { $0.name == example.tool }) else { continue }
                        try await tally.run(
                            example, of: tool, named: "\(file.name), line \(line)", replies: replies, in: trial)
                    }
                }
                var outcome = tally.outcome(counting: "case", in: file.name)
                if file.foreignCount > 0 {
                    outcome.message += "\nLeft out: \(file.foreignCount.counting("line")) for other plugins."
                }
                return outcome
            }
        }
    }
}

/// Compares calls with what their author expects of them.
private struct Tally {
    private var passed: Int = 0
    private var failures: [String] = []
    /// Calls that went wrong while the plugin was denied something that it declares.
    private var excused: [String] = []

    mutating func run(
        _ example: Example, of tool: Manifest.Entry, named name: String, replies: [CannedReply] = [], in trial: Trial
    ) async throws {
        try trial.scratch.furnish(with: example.files)
        let violations: [String] =
            example.arguments.object == nil
            ? ["They must be an object"] : tool.parameters.violations(in: example.arguments).map(\.description)
        let reply: CallResult
        do {
            reply =
                violations.isEmpty
                ? try await trial.call(tool.name, example.arguments, replies: replies)
                : CallResult(error: "The arguments are not valid. \(violations.joined(separator: "; "))")
        } catch var breach as Breach {
            breach.message = (failures + ["\(name): \(breach.message)"]).joined(separator: "\n")
            throw breach
        }
        guard let expected = example.unmetExpectation(of: reply) else {
            passed += 1
            return
        }
        var mismatch = "\(name): expected \(expected), but got \(reply)."
        if reply.succeeded, let diff = example.output.flatMap({ OutputDiff(expected: $0, actual: reply.text) }) {
            mismatch = "\(name): the output of \(tool.name) is not the one expected.\n\(diff)"
        }
        if violations.isEmpty, !reply.succeeded, replies.isEmpty, let flags = trial.allowance.missingFlags(for: tool) {
            excused.append("\(mismatch) To run it with what the plugin declares, pass \(flags)")
        } else {
            failures.append(mismatch)
        }
    }

    func outcome(counting noun: String, in file: String? = nil) -> Outcome {
        let total = (passed + failures.count + excused.count).counting(noun)
        var outcome = Outcome(
            failures: failures, warnings: excused,
            summary: "\(passed) of \(total)\(file.map { " in \($0)" } ?? "") held.")
        if outcome.verdict == .warning { outcome.verdict = .skipped }
        return outcome
    }
}

extension Example {
    /// What was expected, in words, unless the reply is just that.
    fileprivate func unmetExpectation(of reply: CallResult) -> String? {
        func holds(_ part: String) -> Bool { part.isEmpty || reply.text.utf8.firstRange(of: part.utf8) != nil }
        if let error { return !reply.succeeded && holds(error) ? nil : "an error with \(JSON.string(error))" }
        if let output {
            let actual: JSON? = output.string == nil ? try? JSON(parsing: reply.text) : .string(reply.text)
            if !reply.succeeded || actual != output { return output.description.shortened() }
        }
        if let contains, !reply.succeeded || !holds(contains) { return "an output with \(JSON.string(contains))" }
        return reply.succeeded ? nil : "success"
    }
}
