import Synchronization
import TenonPlugins

/// Shows what plugins log and print on standard error, without letting one of them bury everything else.
final class PluginEventView: Sendable {
    private static let linesPerSecond: Int = 100
    private static let longestLine: Int = 2000

    private let showsDebugMessages: Bool
    private let window = Mutex<(start: ContinuousClock.Instant, lines: Int)>((.now, 0))

    init(showsDebugMessages: Bool) { self.showsDebugMessages = showsDebugMessages }

    @Sendable func show(_ event: Plugin.Event) {
        guard event.kind != .debug || showsDebugMessages else { return }
        guard event.kind != .progress else {
            let percentage = event.fraction.map { "\(Int($0 * 100))% " } ?? ""
            return Console.progress("\(event.plugin): \(percentage)\(event.message.prefix(Self.longestLine))")
        }
        let line = window.withLock { window in
            window = .now - window.start < .seconds(1) ? (window.start, window.lines + 1) : (.now, 1)
            return window.lines
        }
        guard line <= Self.linesPerSecond else {
            if line == Self.linesPerSecond + 1 { Console.note("\(event.plugin): [more is not shown]", style: .dim) }
            return
        }
        let isTrouble = [.warning, .error, .fault].contains(event.kind)
        Console.note(
            "\(event.plugin): \(isTrouble ? "\(event.kind): " : "")\(event.message.prefix(Self.longestLine))",
            style: isTrouble ? .failure : .dim)
    }
}
