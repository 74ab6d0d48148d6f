import FoundationEssentials
import TenonJSON
import TenonPlugins
import TenonSupport

extension PluginHarness {
    /// Longer arguments are found again from the seed, since nobody can paste them.
    private static let longestReplayedArguments: Int = 2000

    /// The `tenon test` command that repeats one check, or one call, under the same conditions.
    func command(replaying check: Check, tool: String?, arguments: JSON?) -> String {
        var words: [String] =
            ["tenon", "test"] + (isServer ? ["--mcp", plugin.hidingCredentials] : [plugin])
            + (tool.map { ["--tool", $0] } ?? [])
        if let text = arguments?.text(.spaced), text.utf8.count <= Self.longestReplayedArguments {
            words += ["--arguments", text]
        } else {
            words += ["--check", check.name, "--seed", "\(seed)"]
            if sampleCount != Self.defaultSampleCount { words += ["--samples", "\(sampleCount)"] }
        }
        // Other checks take examples and states from the cases too.
        if arguments == nil { words += caseFiles.flatMap { ["--cases", $0.path] } }
        if check == .prompts { words += modelFlags }
        return ((words + conditions).map(\.shellQuoted) + [options.permissions.flags]).filter { !$0.isEmpty }
            .joined(separator: " ")
    }

    private var conditions: [String] {
        let usual = PluginHarness(plugin).options
        var words = options.configuration.sorted { $0.key < $1.key }.flatMap { ["--config", "\($0)=\($1)"] }
        words += options.secrets.flatMap { ["--secret", $0] }
        if options.timeout != usual.timeout { words += ["--timeout", "\(options.timeout.seconds)"] }
        if options.memoryLimit != usual.memoryLimit { words += ["--plugin-memory", "\(options.memoryLimit >> 20)"] }
        if options.isolation == .unsandboxed { words.append("--no-sandbox") }
        if grantsGeneratedCalls { words.append("--grant-generated") }
        return words
    }
}
