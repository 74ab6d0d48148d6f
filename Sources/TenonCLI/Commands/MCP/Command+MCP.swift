import FoundationEssentials
import Glibc
import TenonMCP
import TenonPlugins
import TenonSDK
import TenonSupport

extension Command {
    static let mcp: [Command] = [
        Command(
            name: "mcp", summary: "Serve plugins' tools to an MCP client, on standard input and output.",
            flags: [PluginFlags.plugin] + PluginFlags.all,
            notes: """
                In the client's configuration:
                  {"mcpServers": {"tenon": {"command": "tenon", "args": ["mcp", "--plugin", "calculator"]}}}
                """, run: serve)
    ]

    private static func serve(_ arguments: Arguments) async throws -> ExitStatus {
        let flags = try PluginFlags(arguments)
        guard !flags.references.isEmpty else { throw TenonError(.usage, "Name at least one plugin with --plugin.") }
        let input = try takeStandardInput()
        let plugins = try await flags.load()
        let server = MCPServer(output: Console.output) {
            for plugin in plugins {
                do { try await plugin.reloadIfChanged() } catch {
                    Console.note(Failure(error).message, style: .failure)
                }
            }
            return plugins.flatMap(\.tools)
        }
        if Console.hasTerminalInput { Console.note("Waiting for an MCP client's messages. Ctrl-D ends.", style: .dim) }
        await server.serve(input)
        for plugin in plugins { await plugin.close() }
        try Task.checkCancellation()
        return .done
    }

    /// Leaves an empty input in its place, so that a plugin in this process cannot swallow a request.
    private static func takeStandardInput() throws -> File {
        let input = File(adopting: fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), name: "standard input")
        let empty = try File.empty()
        withExtendedLifetime(empty) { _ = dup2(empty.descriptor, STDIN_FILENO) }
        return input
    }
}
