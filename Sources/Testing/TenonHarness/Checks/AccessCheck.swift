import FoundationEssentials
import TenonJSON
import TenonPlugins

/// Has the sandbox report what it refuses, and compares that with what the plugin declares.
struct AccessCheck: ToolInspection {
    /// What loaders and language runtimes look for by themselves, and do without.
    private static let incidentalReads: [String] =
        [
            "/proc/", "/sys/", "/etc/ld.", "/etc/nsswitch.conf", "/etc/passwd", "/etc/group", "/etc/gnutls/",
            "/etc/gcrypt/", "/usr/share/icu/",
        ] + Sandbox.networkPaths

    func reasonToSkip(_ subject: Subject) -> String? {
        if subject.isServer { return "A server declares nothing. The sandbox refuses it what you do not grant." }
        return subject.harness.options.inWorker.isolation == .unsandboxed
            ? "It takes the sandbox to see what a plugin reaches for." : nil
    }

    func inspect(_ tool: Manifest.Entry, of subject: Subject) async throws -> Outcome {
        let survey = try await subject.survey(of: tool)
        _ = try survey.probes
        func audit(inheriting scratch: Scratch?) async throws -> Trial {
            try await Trial.run(subject, under: .init(auditsAccess: true, inherited: scratch)) { trial in
                for probe in survey.completed { try await trial.call(tool.name, probe.arguments) }
                return trial
            }
        }
        var trial = try await audit(inheriting: nil)
        // A user grants the very paths that it declares. They must exist for that, and the first run has made them.
        let isPartial = trial.allowance.declaresPartOfScratch
        if isPartial { trial = try await audit(inheriting: trial.scratch) }
        let declared = trial.allowance.declared(by: tool)
        guard !trial.log.denials.contains("process") else {
            return Outcome(
                .failed,
                "It tried to start a process, which the sandbox refuses. Declare the program, and have the host run it."
            )
        }
        let undeclared: [String] = trial.log.denials.compactMap(permission).compactMap { wanted in
            let isDeclared = wanted.resolved(from: trial.scratch.url.path).subtracting(declared).isEmpty
            return isDeclared ? nil : wanted.summary.shortened()
        }
        guard !undeclared.isEmpty else { return Outcome(.passed, "It reached for nothing that it does not declare.") }
        return Outcome(
            .failed,
            "It tried to \(undeclared.prefix(5).joined(separator: ", ")), which it does not declare. "
                + "Add that to its permissions."
                + (isPartial && undeclared.contains { $0.hasPrefix("write") }
                    ? " To save a file by renaming, declare its folder, or keep it in the private folder." : ""))
    }

    private func permission(for denial: String) -> Plugin.Permissions? {
        let words: [String] = denial.split(separator: " ", maxSplits: 1).map(String.init)
        guard words.count == 2 else { return Plugin.Permissions(network: true) }
        let path = words[1]
        if words[0] == "write" { return Plugin.Permissions(write: [path]) }
        if words[0] == "run" { return Plugin.Permissions(programs: [path], hosts: []) }
        if words[0] == "host" { return Plugin.Permissions(programs: [], hosts: [path]) }
        return Self.incidentalReads.contains(where: path.hasPrefix) ? nil : Plugin.Permissions(read: [path])
    }
}
