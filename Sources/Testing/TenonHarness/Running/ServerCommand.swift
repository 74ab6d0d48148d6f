import FoundationEssentials
import TenonJSON
import TenonMCP
import TenonPlugins
import TenonSupport

/// An MCP server, dressed as a plugin so that the same checks apply to it.
struct ServerCommand: Sendable {
    private var configuration: MCPServerConfiguration
    /// The files that it takes to start: its script, and the modules beside that.
    private let code: [String]

    /// The program.
    let file: PluginFile

    /// The server will start in a scratch folder, so the files that the command names are made absolute.
    init(_ commandLine: String, options: Plugin.Options) throws {
        var configuration = try MCPServerConfiguration(commandLine: commandLine)
        guard configuration.url == nil else {
            throw TenonError(
                .invalidInput,
                "A server at an address is not tested, since no sandbox would keep generated arguments from its data. "
                    + "Give the command that starts it.")
        }
        let folder = URL(filePath: options.workingDirectory + "/")
        guard let program = Subprocess.locate(configuration.command, directory: folder) else {
            throw TenonError(.pluginNotFound, "The program \(configuration.command) was not found. Check the command.")
        }
        file = PluginFile(url: URL(filePath: program, relativeTo: folder).absoluteURL, origin: .path)
        configuration.command = file.url.path
        var script: URL?
        configuration.arguments = configuration.arguments.map { word in
            let named = URL(filePath: word, relativeTo: folder).absoluteURL
            guard script == nil, Self.scriptExtensions.contains(named.pathExtension), named.exists else { return word }
            script = named
            return named.path
        }
        code = script.map(Self.code) ?? []
        self.configuration = configuration
    }

    private static let scriptExtensions: [String] = ["py", "js", "mjs", "cjs", "ts", "rb", "pl"]

    private static func code(beside script: URL) -> [String] {
        script.deletingLastPathComponent().children.filter {
            scriptExtensions.contains($0.pathExtension)
                || ["node_modules", "package.json"].contains($0.lastPathComponent)
        }
        .map { $0.resolvingSymlinksInPath().path }
    }

    /// What a plugin with the server's tools would declare. It is taken to need all that the user granted it.
    func manifest(options: Plugin.Options) async throws -> Manifest {
        let given = options.narrowed(to: configuration.name)
        let granted = try given.grantedPermissions()
        let scratch = try Scratch()
        defer { extendLifetime(scratch) }
        let run = try await start(
            in: scratch, permissions: granted.union(.init(write: [scratch.url.path, scratch.data.path])),
            secrets: given.environment.filter { given.secrets.contains($0.key) }, options: options)
        let tools: [JSON] = try await run.tools().map { tool in
            let reads = tool["annotations"]?["readOnlyHint"] == true
            return [
                "name": tool["name"], "description": tool["description"] ?? tool["title"],
                "parameters": tool["inputSchema"]?.asObjectSchema, reads ? "only_reads" : "changes_state": true,
            ]
        }
        var permissions = granted.union(.init(write: ["."])).json.object ?? [:]
        permissions["data"] = true
        let manifest: JSON = [
            "name": .string(configuration.name), "instructions": .string(run.instructions), "concurrent": true,
            "secrets": .array(given.secrets.map(JSON.string)), "permissions": .object(permissions),
            "tools": .array(tools),
        ]
        try? await run.close()
        do {
            return try Manifest(parsing: manifest.text(), isForeign: true)
        } catch {
            throw TenonError(.invalidPlugin, "The server's tools cannot be used. \(error)")
        }
    }

    /// Its home is the private folder, so that what it keeps there is gone with the trial.
    func start(in scratch: Scratch, permissions: Plugin.Permissions, secrets: [String: String], options: Plugin.Options)
        async throws -> ServerRun
    {
        var configuration = configuration
        configuration.workingDirectory = scratch.url
        configuration.environment.merge(["HOME": scratch.data.path, "TMPDIR": scratch.data.path]) { own, _ in own }
        configuration.environment.merge(secrets) { $1 }
        configuration.secretNames = Set(secrets.keys)
        if options.inWorker.isolation == .sandboxed {
            configuration.sandbox = ProgramSandbox(
                permissions: permissions.union(.init(read: code)), memoryLimit: options.memoryLimit)
        }
        return try await ServerRun(configuration, timeout: options.timeout, onEvent: options.onEvent)
    }
}
