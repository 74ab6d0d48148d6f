import TenonJSON
import TenonSupport

extension PluginHarness {
    /// How a check came out. Only ``failed`` counts against a plugin.
    public enum Verdict: String, CaseIterable, Sendable {
        /// Nothing is wrong.
        case passed
        /// It works, but its author should look.
        case warning
        /// The check does not apply, or lacks something that it needs.
        case skipped
        /// The tool broke no rule, but no call of it succeeded.
        case untested
        /// It crashed, hung, broke the plugin contract, or gave an output that its author did not expect.
        case failed
    }

    /// The result of one check, for one tool or for the whole plugin.
    public struct Finding: Sendable, CustomStringConvertible {
        /// The check that ran.
        public let check: Check
        /// The tool that it ran on, unless it is about the whole plugin.
        public let tool: String?
        /// How it came out.
        public let verdict: Verdict
        /// What was seen and, if something is wrong, what to do.
        public let message: String
        /// A shell command that shows a failure again.
        public let replay: String?
        /// How long the check took.
        public let duration: Duration
        let input: JSON?

        /// The JSON arguments that caused a failure, made as small as the harness could.
        public var arguments: String? { input?.text(.spaced) }

        /// The finding as `tenon test` prints it.
        public var description: String {
            let heading = verdict.rawValue.padded(to: 10) + check.name.padded(to: 14)
            return heading + (tool.map { "\($0): " } ?? "")
                + details.replacing("\n", with: "\n" + "".padded(to: heading.count))
        }

        /// The message, followed by what it takes to see the failure again.
        package var details: String {
            [message, arguments.map { "Arguments: \($0.shortened())" }, replay.map { "Replay: \($0)" }]
                .compactMap(\.self).joined(separator: "\n")
        }

        init(_ outcome: Outcome, of check: Check, tool: String?, duration: Duration, in harness: PluginHarness) {
            self.check = check
            self.tool = tool
            self.duration = duration
            verdict = outcome.verdict
            message = outcome.message
            input = outcome.arguments
            let lone: JSON? = outcome.failsAlone ? outcome.arguments : nil
            replay = verdict == .failed ? harness.command(replaying: check, tool: tool, arguments: lone) : nil
        }
    }
}
