import CTenonWorker
import Synchronization
import TenonSupport

/// Passes what a plugin reports on to the user, under the plugin's name and without its secrets.
final class EventRelay: Sendable {
    private let plugin: Mutex<String>
    private let redactor = Mutex(Redactor(secrets: []))
    private let options: Plugin.Options

    /// `plugin` is what to call the plugin until its manifest has been read.
    init(plugin: String, options: Plugin.Options) {
        self.plugin = Mutex(plugin)
        self.options = options
    }

    func name(_ name: String) { plugin.withLock { $0 = name } }

    func hide(_ secrets: [String]) { redactor.withLock { $0 = Redactor(secrets: secrets) } }

    func scrub(_ text: String) -> String { redactor.withLock { $0 }.scrub(text) }

    func report(
        _ kind: Plugin.Event.Kind, _ message: String, fraction: Double? = nil,
        also observer: ProgressObserver? = nil
    ) {
        let event = Plugin.Event(
            plugin: plugin.withLock { $0 }, kind: kind, message: scrub(message), fraction: fraction)
        options.onEvent(event)
        observer?.report(event)
    }

    func report(printed line: String) {
        guard options.auditsAccess, line.hasPrefix(TENON_DENIAL_PREFIX) else { return report(.printed, line) }
        report(.denied, String(line.dropFirst(TENON_DENIAL_PREFIX.count)))
    }
}
