package import TenonJSON
import TenonSupport

extension PluginHarness {
    /// Everything that one run of the harness found.
    public struct Report: Sendable {
        /// The plugin's name, or its file's if it did not load.
        public let plugin: String
        /// The seed that the arguments came from.
        public let seed: UInt64
        /// The results, in the order that the checks ran.
        public let findings: [Finding]

        /// Whether no check failed.
        public var passed: Bool { count(of: .failed) == 0 }

        /// One line that counts the verdicts.
        public var summary: String {
            let counts: [String] = Verdict.allCases.filter { count(of: $0) > 0 }.map { verdict in
                "\(count(of: verdict)) \(verdict == .warning ? "with warnings" : verdict.rawValue)"
            }
            return "\(plugin): \(counts.joined(separator: ", ")) (seed \(seed))."
        }

        package var json: JSON {
            [
                "plugin": .string(plugin), "seed": JSON(seed), "passed": .bool(passed),
                "counts": .object(JSON.Object(Verdict.allCases.map { ($0.rawValue, JSON(count(of: $0))) })),
                "checks": .array(findings.map(\.json)),
            ]
        }

        package func count(of verdict: Verdict) -> Int { findings.count { $0.verdict == verdict } }
    }
}

extension PluginHarness.Finding {
    /// The duration, to the millisecond.
    var seconds: Double { (duration.seconds * 1000).rounded() / 1000 }

    package var json: JSON {
        [
            "check": .string(check.name), "tool": tool.map(JSON.string), "verdict": .string(verdict.rawValue),
            "message": .string(message), "arguments": input, "replay": replay.map(JSON.string),
            "seconds": JSON(seconds),
        ]
    }
}
