import TenonJSON
import TenonPlugins

/// Ordinary calls of one tool that are known to complete. Other checks repeat these, so that one bad input fails one check.
struct Survey: Sendable {
    struct Probe: Sendable {
        let arguments: JSON
        let reply: CallResult
        let duration: Duration
    }

    private static let probeCount: Int = 4
    private static let patience: Duration = .seconds(2)

    private(set) var completed: [Probe] = []
    /// The first call that did not complete as it should.
    private(set) var breach: Breach?
    /// Whether the calls wrote a file. A cache in the private folder does not count, if the tool says that it only reads.
    private(set) var hasWritten: Bool = false

    init(_ tool: Manifest.Entry, of subject: Subject) async throws {
        var inputs: ArraySlice<JSON> = Inputs(for: tool, of: subject).ordinary[...]
        let deadline: ContinuousClock.Instant = .now + Self.patience
        // A crash is cheap to go on from, and a hang is not.
        for _ in 0..<3 where !inputs.isEmpty && (breach?.kind != .hang || completed.isEmpty) {
            do {
                try await Trial.run(subject) { trial in
                    let files = Observation(filesIn: trial.scratch)
                    defer {
                        let written = Observation(filesIn: trial.scratch).differences(from: files)
                        if written.contains(where: { !$0.isPrivate || !tool.onlyReads }) { hasWritten = true }
                    }
                    while let arguments = inputs.popFirst() {
                        let start: ContinuousClock.Instant = .now
                        let reply = try await trial.call(tool.name, arguments)
                        completed.append(Probe(arguments: arguments, reply: reply, duration: .now - start))
                        if .now > deadline { inputs = [] }
                    }
                }
            } catch let next as Breach {
                if next.kind == .hang, breach != nil { break }
                breach = breach ?? next
            }
        }
    }

    /// A few calls to repeat: successful ones, if there are any.
    var probes: [Probe] {
        get throws {
            let successes: [Probe] = completed.filter(\.reply.succeeded)
            guard !completed.isEmpty else { throw Obstacle(reason: "No ordinary call of it completes.") }
            return Array((successes.isEmpty ? completed : successes).prefix(Self.probeCount))
        }
    }
}
