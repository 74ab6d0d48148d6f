import TenonJSON
import TenonMCP
import TenonPlugins

/// Makes ordinary calls, and stays a moment for a second completion that comes late.
struct CompletionCheck: ToolInspection {
    private static let lingering: Duration = .milliseconds(50)

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let survey = try await subject.survey(of: tool)
        if let breach = survey.breach, breach.kind == .contract || survey.completed.isEmpty { throw breach }
        let probes = try survey.probes
        let slips = try await Trial.run(subject) { trial in
            for probe in probes { try await trial.call(tool.name, probe.arguments) }
            try await Task.sleep(for: Self.lingering)
            return trial.link.slips
        }
        if slips.hasAnsweredTwice { return Outcome(.failed, "It answered one request twice.") }
        if let line = slips.strayLine {
            return Outcome(
                .failed,
                "It wrote \(JSON.string(line)) to standard output, which is for messages alone. Log to standard error.")
        }
        if let error = slips.protocolError {
            return Outcome(
                .warning,
                "\(error.shortened()) Clients need not show a model an error of the protocol. Give a result with isError."
            )
        }
        return Outcome(.passed, "Each call completed once.")
    }
}
