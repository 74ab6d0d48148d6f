import Synchronization
import TenonPlugins

/// The events of one trial that bear on a verdict. It keeps only a few, since a plugin may print without end.
final class EventLog: Sendable {
    private struct State {
        var faults: [String] = []
        var denials: [String] = []
        var printed: [String] = []
    }

    private static let limit: Int = 100
    private let state = Mutex(State())
    private let keepsLastWords: Bool

    init(keepsLastWords: Bool) { self.keepsLastWords = keepsLastWords }

    var faults: [String] { state.withLock { $0.faults } }

    /// Each refused access: `read PATH`, `write PATH` or `network`.
    var denials: [String] { state.withLock { $0.denials } }

    /// The last lines that it printed, which after a crash tend to say why. Each starts with a line break.
    var lastWords: String { state.withLock { $0.printed }.map { "\nIt printed: \($0)" }.joined() }

    func record(_ event: Plugin.Event) {
        state.withLock { state in
            switch event.kind {
            case .fault where state.faults.count < Self.limit: state.faults.append(event.message)
            case .denied where state.denials.count < Self.limit && !state.denials.contains(event.message):
                state.denials.append(event.message)
            case .printed where keepsLastWords && !Self.isStackTrace(event.message):
                state.printed = state.printed.suffix(2) + [event.message.shortened()]
            default: break
            }
        }
    }

    /// Swift follows a fatal error with frames that have no names, which would push the error itself out.
    private static func isStackTrace(_ line: String) -> Bool {
        line == "Current stack trace:" || line.hasPrefix("    #")
            || (line.first?.isNumber == true && line.contains(" 0x"))
    }
}
