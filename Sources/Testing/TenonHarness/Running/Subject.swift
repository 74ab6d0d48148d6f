import FoundationEssentials
import Synchronization
import TenonJSON
import TenonPlugins
import TenonSupport

/// The plugin under test, and what the checks have learnt about it so far.
final class Subject: Sendable {
    let file: PluginFile
    let manifest: Manifest
    let harness: PluginHarness
    /// The tools that were chosen for testing.
    let tools: [Manifest.Entry]
    let caseFiles: [CaseFile]
    private let surveys = Mutex<[String: Survey]>([:])
    private let successes = Mutex<Set<String>>([])

    init(_ file: PluginFile, harness: PluginHarness) async throws {
        let manifest = try await Manifest.read(file, options: harness.options.inWorker)
        try harness.options.checkConfiguration(against: [manifest])
        self.file = file
        self.manifest = manifest
        self.harness = harness
        tools = harness.tools.isEmpty ? manifest.tools : try harness.tools.map(manifest.tool)
        caseFiles = try CaseFile.all(for: harness, manifest: manifest)
    }

    /// Whether it is a C library behind a binding manifest, whose code the author may not be able to change.
    var isBinding: Bool { file.url.isBindingManifest }

    /// The rights of calls whose arguments the author did not write, or that are repeated many times.
    var rightsOfGeneratedCalls: Allowance.Rights { harness.grantsGeneratedCalls ? .cases : .scratch }

    /// The author's calls of a tool that are meant to succeed.
    func examples(of tool: Manifest.Entry) -> [Example] {
        (tool.examples + caseFiles.flatMap(\.cases).map(\.example)).filter { $0.tool == tool.name && $0.error == nil }
    }

    /// Ordinary calls of a tool, which are tried only once however many checks ask.
    func survey(of tool: Manifest.Entry) async throws -> Survey {
        if let known = surveys.withLock({ $0[tool.name] }) { return known }
        let survey = try await Survey(tool, of: self)
        surveys.withLock { $0[tool.name] = survey }
        return survey
    }

    func recordSuccess(of tool: String) { successes.withLock { _ = $0.insert(tool) } }

    func hasSucceeded(_ tool: String) -> Bool { successes.withLock { $0.contains(tool) } }
}

extension Plugin.Options {
    /// These options, but never with the plugin in the harness's own process.
    var inWorker: Self {
        var options = self
        if isolation == .inProcess { options.isolation = Sandbox.isAvailable ? .sandboxed : .unsandboxed }
        return options
    }
}
