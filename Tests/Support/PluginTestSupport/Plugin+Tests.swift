import Foundation
import Synchronization
package import TenonJSON
package import TenonPlugins
import TenonSDK
import TenonSupport

extension Plugin {
    /// Calls a tool with arguments written as a JSON literal.
    @discardableResult
    package func output(_ tool: String, _ arguments: JSON = [:]) async throws -> String {
        try await call(tool, arguments: GeneratedContent(exactly: arguments))
    }

    /// What the model would read of a call that fails, or nil if it succeeds.
    package func failure(_ tool: String, _ arguments: JSON = [:]) async throws -> String? {
        do {
            try await output(tool, arguments)
            return nil
        } catch let failure as ToolFailure {
            return failure.message
        }
    }
}

/// Keeps what a plugin reports.
package final class EventLog: Sendable {
    private let events = Mutex<[Plugin.Event]>([])

    package init() {}

    @Sendable package func record(_ event: Plugin.Event) { events.withLock { $0.append(event) } }

    package var all: [Plugin.Event] { events.withLock { $0 } }

    package func messages(_ kind: Plugin.Event.Kind) -> [String] { all.filter { $0.kind == kind }.map(\.message) }
}

/// Waits for something that another thread or process is about to do, and returns whether it happened.
package func eventually(_ condition: () throws -> Bool) async throws -> Bool {
    let deadline: ContinuousClock.Instant = .now + .seconds(30)
    while try !condition() {
        guard .now < deadline else { return false }
        try await Task.sleep(for: .milliseconds(10))
    }
    return true
}

/// A dead process that nobody has reaped yet counts as gone.
package func isRunning(_ process: Int32) -> Bool {
    (try? TextFile(URL(filePath: "/proc/\(process)/stat")).text).map { !$0.contains(") Z ") } ?? false
}
