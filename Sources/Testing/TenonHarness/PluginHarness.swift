public import FoundationEssentials
package import TenonJSON
public import TenonPlugins
import TenonProjects
public import TenonSession
import TenonSupport

/// Tests a plugin or an MCP server. Every check runs it in a new process, in a new scratch folder.
///
/// ```swift
/// let report = try await PluginHarness("calculator").run()
/// print(report.summary)
/// ```
public struct PluginHarness: Sendable {
    /// The plugin's name, or the path of a library, a binding manifest or a project. For a server, its command.
    public var plugin: String
    /// How to run the plugin. Its permissions and secrets are for examples and case files alone.
    public var options: Plugin.Options
    /// The checks to run.
    public var checks: [Check] = Check.allCases
    /// The tools to test, or none for all.
    public var tools: [String] = []
    /// Files with a call and its expected result on each line. A project's `cases.jsonl` is always read.
    public var caseFiles: [URL] = []
    /// Decides which arguments are generated.
    public var seed: UInt64 = 1
    /// How many arguments to generate for each tool.
    public var sampleCount: Int = defaultSampleCount
    /// Whether generated arguments also get the permissions and secrets in ``options``.
    public var grantsGeneratedCalls: Bool = false
    /// The model to put the prompts of the case files to. Without one they are skipped.
    public var model: (any LanguageModel)?

    /// The options that name the model, for the command that replays a failure.
    package var modelFlags: [String] = []
    private(set) var isServer: Bool = false
    /// The plugin, if it has been found and built already.
    private(set) var file: PluginFile?

    /// The one input to try in place of generated ones, when a failure is replayed.
    package var replayedArguments: JSON?

    static let defaultSampleCount: Int = 200

    /// Creates a harness that runs every check, and takes a call of over five seconds for a hang.
    public init(_ plugin: String, options: Plugin.Options = Plugin.Options(timeout: .seconds(5))) {
        self.plugin = plugin
        self.options = options
    }

    /// Creates a harness for the MCP server that a command starts. The server runs in the sandbox.
    public init(server command: String, options: Plugin.Options = Plugin.Options(timeout: .seconds(5))) {
        self.init(command, options: options)
        isServer = true
    }

    /// Creates a harness for a plugin that is in use, with the settings and grants that are its own.
    package init(loaded: Plugin) {
        let file = loaded.file
        self.init(file.origin == .path ? (file.project?.folder ?? file.url).path : loaded.name)
        self.file = file
        let timeout = options.timeout
        options = loaded.options.narrowed(to: loaded.name)
        (options.timeout, options.ownGrants) = (timeout, [:])
        options.configuration = loaded.options.configuration(of: loaded.manifest)
    }

    /// Runs the checks, and tells `onFinding` of each result as it comes.
    ///
    /// What is wrong with the plugin goes in the report. This throws a `TenonError` only when there is nothing to test:
    /// the plugin is not found or does not build, a setting is missing, or a case file is malformed.
    public func run(onFinding: (Finding) -> Void = { _ in }) async throws -> Report {
        let source = try await Subject.Source(for: self)
        var findings: [Finding] = []
        func record(_ outcome: Outcome, of check: Check, tool: String? = nil, since start: ContinuousClock.Instant) {
            let finding = Finding(outcome, of: check, tool: tool, duration: .now - start, in: self)
            findings.append(finding)
            onFinding(finding)
        }
        let subject: Subject
        let start: ContinuousClock.Instant = .now
        do {
            subject = try await Subject(source, harness: self)
        } catch let error as TenonError where error.code == .invalidPlugin {
            record(Outcome(.failed, error.message), of: .abi, since: start)
            return Report(plugin: source.file.url.lastPathComponent, seed: seed, findings: findings)
        }
        for check in Check.allCases where checks.contains(check) {
            let isBroken = findings.contains { $0.check == .abi && $0.verdict == .failed }
            for step in check.steps(for: subject, unless: isBroken ? "The abi check must pass first." : nil) {
                let start: ContinuousClock.Instant = .now
                record(try await Outcome(catching: step.run), of: check, tool: step.tool, since: start)
            }
        }
        return Report(plugin: subject.manifest.name, seed: seed, findings: findings)
    }
}
