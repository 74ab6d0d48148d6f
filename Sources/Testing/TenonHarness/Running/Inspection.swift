import TenonJSON
import TenonPlugins

/// The code behind a ``PluginHarness/Check``.
protocol Inspection: Sendable {
    /// Why the check does not apply to this plugin, if it does not.
    func reasonToSkip(_ subject: Subject) -> String?

    func steps(_ subject: Subject) -> [Step]
}

extension Inspection {
    func reasonToSkip(_ subject: Subject) -> String? { nil }
}

/// An inspection with a finding for each tool.
protocol ToolInspection: Inspection {
    func applies(to tool: Manifest.Entry, of subject: Subject) -> Bool

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome
}

extension ToolInspection {
    func applies(to tool: Manifest.Entry, of subject: Subject) -> Bool { true }

    func tools(of subject: Subject) -> [Manifest.Entry] { subject.tools.filter { applies(to: $0, of: subject) } }

    func steps(_ subject: Subject) -> [Step] {
        tools(of: subject).map { tool in Step(tool: tool.name) { try await inspect(tool, of: subject) } }
    }
}

/// The work that yields one finding.
struct Step {
    var tool: String?
    let run: () async throws -> Outcome
}

/// What a step found.
struct Outcome: Sendable {
    var verdict: PluginHarness.Verdict
    var message: String
    var arguments: JSON?
    /// Whether one call with ``arguments`` is known to show the failure.
    var failsAlone: Bool = false

    init(_ verdict: PluginHarness.Verdict, _ message: String, arguments: JSON? = nil) {
        self.verdict = verdict
        self.message = message
        self.arguments = arguments
    }

    /// Passes with `summary`, unless there is something to report.
    init(failures: [String], warnings: [String] = [], summary: String) {
        let verdict: PluginHarness.Verdict = !failures.isEmpty ? .failed : warnings.isEmpty ? .passed : .warning
        self.init(verdict, ([summary] + failures + warnings).joined(separator: "\n"))
    }

    init(_ breach: Breach) {
        self.init(.failed, breach.message)
        arguments = breach.arguments
    }

    /// The outcome of an experiment that time or chance may disturb: a failure counts only if it comes every time.
    init(confirming experiment: () async throws -> Outcome) async throws {
        self = try await experiment()
        for _ in 0..<2 where verdict == .failed { self = try await experiment() }
    }

    /// For a check that learns nothing unless a call succeeds.
    static let noSuccess = Outcome(.untested, "No call of it succeeded here. Add an example or a case that does.")

    init(catching step: () async throws -> Outcome) async throws {
        do {
            self = try await step()
        } catch let breach as Breach {
            self.init(breach)
        } catch let obstacle as Obstacle {
            self.init(.skipped, obstacle.reason)
        }
    }
}

/// Something that no plugin may do, whichever check it happens in.
struct Breach: Error, CustomStringConvertible {
    enum Kind { case crash, hang, contract }

    let kind: Kind
    var message: String
    /// The arguments of the call that was running.
    var arguments: JSON?

    var description: String { message }
}

/// Something that keeps a check from running, and is not the plugin's fault.
struct Obstacle: Error {
    let reason: String
}

extension String {
    /// The text cut to a length that a report can show.
    func shortened(to limit: Int = 300) -> String {
        unicodeScalars.count > limit ? "\(String(unicodeScalars.prefix(limit)))… (\(utf8.count) bytes)" : self
    }
}

extension Int {
    /// The number with its noun: "1 call", "2 calls".
    func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}
