import FoundationEssentials
import Glibc
import TenonAgents
import TenonMCP
import TenonPlugins
import TenonSDK
import TenonSupport

extension Command {
    static let mcp: [Command] = [
        Command(
            name: "mcp", summary: "Serve plugins' tools and agents to an MCP client, on standard input and output.",
            flags: [PluginFlags.plugin, AgentFlags.agents] + PluginFlags.all + ModelFlags.all + UserApproval.flags + [
                Consent.flag
            ],
            notes: """
                In the client's configuration:
                  {"mcpServers": {"tenon": {"command": "tenon", "args": ["mcp", "--plugin", "calculator"]}}}
                """, run: serve)
    ]

    private static func serve(_ arguments: Arguments) async throws -> ExitStatus {
        guard arguments.has(PluginFlags.plugin) || arguments.has(AgentFlags.agents) else {
            throw TenonError(.usage, "Name at least one plugin with --plugin, or an agent with --agent.")
        }
        let input = try takeStandardInput()
        let teams = try await AgentFlags.teams(arguments, approval: UserApproval(unattended: arguments))
        let agents = arguments.has(AgentFlags.agents) ? teams.map { AgentTool($0) } : []
        let server = MCPServer(output: Console.output) {
            await teams[0].refreshPlugins()
            return teams[0].members[0].tools + agents
        }
        if Console.hasTerminalInput { Console.note("Waiting for an MCP client's messages. Ctrl-D ends.", style: .dim) }
        await server.serve(input)
        for team in teams { await team.close() }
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
