import FoundationEssentials
import Synchronization
import TenonJSON
import TenonPlugins
import TenonSupport

/// The plugin or server under test, and what the checks have learnt about it so far.
final class Subject: Sendable {
    /// What is tested. Only this knows how each kind is read and started.
    enum Source: Sendable {
        case plugin(PluginFile)
        case server(ServerCommand)

        init(for harness: PluginHarness) async throws {
            if let file = harness.file {
                self = .plugin(file)
            } else if harness.isServer {
                self = .server(try ServerCommand(harness.plugin, options: harness.options))
            } else {
                self = .plugin(try await PluginFile.find(harness.plugin, options: harness.options))
            }
        }

        var file: PluginFile {
            switch self {
            case .plugin(let file): file
            case .server(let command): command.file
            }
        }

        func manifest(options: Plugin.Options) async throws -> Manifest {
            switch self {
            case .plugin(let file): try await Manifest.read(file, options: options.inWorker)
            case .server(let command): try await command.manifest(options: options)
            }
        }

        func start(in scratch: Scratch, under allowance: Allowance, options: Plugin.Options) async throws -> any Link {
            switch self {
            case .plugin(let file):
                let connection = try PluginConnection(file, permissions: allowance.permissions, options: options)
                _ = try await connection.load()
                return connection
            case .server(let command):
                return try await command.start(
                    in: scratch, permissions: allowance.permissions, secrets: allowance.grant.secrets, options: options)
            }
        }
    }

    let source: Source
    let manifest: Manifest
    let harness: PluginHarness
    /// The tools that were chosen for testing.
    let tools: [Manifest.Entry]
    let caseFiles: [CaseFile]
    /// How long it takes to start, which for an interpreter may be seconds.
    let startTime: Duration
    private let surveys = Mutex<[String: Survey]>([:])
    private let successes = Mutex<Set<String>>([])

    init(_ source: Source, harness: PluginHarness) async throws {
        let start: ContinuousClock.Instant = .now
        let manifest = try await source.manifest(options: harness.options)
        startTime = .now - start
        try harness.options.checkConfiguration(against: [manifest])
        self.source = source
        self.manifest = manifest
        self.harness = harness
        tools = harness.tools.isEmpty ? manifest.tools : try harness.tools.map(manifest.tool)
        caseFiles = try CaseFile.all(for: harness, of: source.file, manifest: manifest)
    }

    var file: PluginFile { source.file }

    var isServer: Bool { harness.isServer }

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
