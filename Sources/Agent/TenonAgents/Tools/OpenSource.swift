import Foundation
import TenonMCP
import TenonPlugins
import TenonSession

/// A loaded plugin or a running server, with the tools that were selected from it.
struct OpenSource: Sendable {
    private enum Provider: Sendable {
        case plugin(Plugin)
        case server(MCPClient)
    }

    let name: String
    private let provider: Provider
    private var selection = ToolSelection()

    init(_ source: ToolSource, options: Team.Options) async throws {
        switch source.kind {
        case .plugin(let request):
            let plugin = try await request.load(for: options.plugins)
            name = plugin.name
            provider = .plugin(plugin)
        case .server(var configuration, let secrets):
            for name in secrets {
                guard let value = ProcessInfo.processInfo.environment[name] else {
                    throw TenonError(
                        .invalidInput,
                        "The server \(configuration.name) needs the environment variable \(name). Set it.")
                }
                configuration.environment[name] = value
                configuration.secretNames.insert(name)
                configuration.headers = configuration.headers.mapValues { $0.replacing("${\(name)}", with: value) }
            }
            if let own = source.sandbox {
                var sandbox = options.plugins.narrowed(to: configuration.name)
                sandbox.permissions = sandbox.permissions.union(own)
                configuration.sandbox = ProgramSandbox(
                    permissions: try sandbox.grantedPermissions(), memoryLimit: sandbox.memoryLimit)
            }
            name = configuration.name
            provider = .server(try await options.connect(configuration))
        }
        try source.selection.check(against: [self])
        selection = source.selection
    }

    var plugin: Plugin? { if case .plugin(let plugin) = provider { plugin } else { nil } }

    /// Tells apart two sources of one name.
    var origin: String { plugin?.origin ?? "the MCP server \(name)" }

    var tools: [any Tool] {
        switch provider {
        case .plugin(let plugin): selection.apply(to: plugin.tools, of: name)
        case .server(let client): selection.apply(to: client.tools, of: name)
        }
    }

    func close() async {
        switch provider {
        case .plugin(let plugin): await plugin.close()
        case .server(let client): await client.close()
        }
    }
}
