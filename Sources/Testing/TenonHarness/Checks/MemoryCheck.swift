import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

/// Repeats calls in rounds. A cache stops growing, and a leak grows in every round.
struct MemoryCheck: ToolInspection {
    private static let roundCount: Int = 4
    private static let callsPerRound: Int = 500
    private static let timePerRound: Duration = .seconds(2)
    /// The kernel's count of resident pages is not more exact than this.
    private static let noise: Int = 256 << 10

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let inputs = try await subject.survey(of: tool).probes.map(\.arguments)
        return try await Trial.run(subject) { trial in
            try await trial.call(tool.name, inputs[0])
            var total = 1
            var growthPerCall = 0
            for _ in 0..<Self.roundCount {
                let memory = trial.residentMemory
                let files = trial.openFileCount
                let deadline: ContinuousClock.Instant = .now + Self.timePerRound
                var calls = 0
                repeat {
                    try await trial.call(tool.name, inputs[calls % inputs.count])
                    calls += 1
                } while calls < Self.callsPerRound && .now < deadline
                total += calls
                if case let opened = trial.openFileCount - files, opened >= max(calls / 8, 16) {
                    return Outcome(
                        .failed, "It left \(opened) more files open after \(calls) calls. Close what it opens.")
                }
                let growth = trial.residentMemory - memory
                guard growth >= Self.noise else { return Outcome(.passed, "Level after \(total.counting("call")).") }
                growthPerCall = growth / calls
            }
            let remedy =
                tool.changesState
                ? "That is a leak, unless it is the state that the tool keeps."
                : subject.isServer
                    ? "That is a leak, unless its garbage is yet to be collected."
                    : subject.isBinding ? "Does its result need a \"free\" function?" : "Free what it allocates."
            return Outcome(
                tool.changesState || subject.isServer ? .warning : .failed,
                "After \(total) calls it still grows by about \(growthPerCall) bytes a call. \(remedy)")
        }
    }
}

extension Trial {
    fileprivate var residentMemory: Int { link.processID.flatMap(MemoryUse.init)?.resident ?? 0 }

    fileprivate var openFileCount: Int {
        link.processID.map { URL(filePath: "/proc/\($0)/fd").children.count } ?? 0
    }
}
