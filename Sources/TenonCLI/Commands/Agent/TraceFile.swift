import Foundation
import Synchronization
import TenonSession
import TenonSupport

/// The file that `--trace` names.
final class TraceFile: Sendable {
    private let url: URL
    private let savedCount = Mutex(0)

    /// Throws now, and not after the model has worked, if the file cannot be written or is one of `inputs`.
    init?(_ arguments: Arguments, isNot inputs: [URL?]) throws {
        guard let url = arguments.url(.trace) else { return nil }
        try File.checkOutput(url, isNot: (inputs + [arguments.url(AgentFlags.agent)]).compactMap(\.self))
        self.url = url
    }

    /// A trace holds prompts and outputs, so only its owner may read it.
    func save(_ trace: Trace) throws {
        let count = trace.eventCount
        guard count > savedCount.withLock({ $0 }) else { return }
        try File.replace(url, permissions: 0o600, with: trace.jsonString)
        savedCount.withLock { $0 = count }
    }

    /// Saves a long trace only as it grows by half, so that a turn's cost does not grow with a chat.
    func saveIfDue(_ trace: Trace) throws {
        if savedCount.withLock({ $0 < 32 || trace.eventCount > $0 + $0 / 2 }) { try save(trace) }
    }
}
