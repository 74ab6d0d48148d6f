import Foundation
import Synchronization
import TenonJSON
package import TenonPlugins

/// The latest lines that plugins and servers have logged or printed, for the workbench.
package final class PluginLog: Sendable {
    private static let mostLines: Int = 500
    private static let longestLine: Int = 2000

    private let state = Mutex<(count: Int, lines: ArraySlice<JSON>)>((0, []))

    package init() {}

    @Sendable package func record(_ event: Plugin.Event) {
        guard event.kind != .progress else { return }
        let isLong = event.message.count > Self.longestLine
        let line: JSON = [
            "time": JSON(Date.now.timeIntervalSince1970), "plugin": .string(event.plugin),
            "kind": .string(event.kind.description),
            "message": .string(isLong ? event.message.prefix(Self.longestLine) + "…" : event.message),
        ]
        state.withLock { state in
            state.count += 1
            state.lines.append(line)
            if state.lines.count > Self.mostLines { state.lines.removeFirst() }
        }
    }

    /// The lines since a reader last looked, as far as they are kept.
    func lines(after seen: inout Int) -> [JSON] {
        let (count, lines) = state.withLock { $0 }
        defer { seen = count }
        return Array(lines.suffix(count - seen))
    }
}
