import TenonJSON
import TenonPlugins

/// Cancels a tool's slowest ordinary call at several moments, and then uses the session again.
struct CancellationCheck: ToolInspection {
    private static let moments: [Double] = [0.5, 0.1, 0.25, 0.75, 0.9, 1]
    private static let longestWait: Duration = .milliseconds(200)
    /// A call that takes longer than this may be stopped by the host before it ends by itself.
    private static let slow: Duration = .milliseconds(400)

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let probes = try await subject.survey(of: tool).probes
        let probe = probes.max { $0.duration < $1.duration } ?? probes[0]
        var cancelled = 0
        var slowestEnding: Duration = .zero
        do {
            try await Trial.run(subject) { trial in
                for moment in Self.moments where !trial.link.hasEnded {
                    let call = Task { try await trial.call(tool.name, probe.arguments) }
                    try? await Task.sleep(for: min(probe.duration, Self.longestWait) * moment)
                    let start: ContinuousClock.Instant = .now
                    call.cancel()
                    do { _ = try await call.value } catch is CancellationError { cancelled += 1 }
                    slowestEnding = max(slowestEnding, .now - start)
                    try Task.checkCancellation()
                }
                try await trial.call(tool.name, probe.arguments)
            }
        } catch let breach as Breach where breach.kind == .crash && min(probe.duration, slowestEnding) > Self.slow {
            return Outcome(
                .warning,
                "A slow call ignores cancellation, so the host must kill the worker, and the session's state is lost."
                    + (subject.isBinding ? "" : " Check for cancellation as it works."))
        }
        return Outcome(
            .passed,
            cancelled == 0
                ? "Its calls end before they can be cancelled."
                : "It ended \(cancelled.counting("cancelled call")), and still works.")
    }
}
