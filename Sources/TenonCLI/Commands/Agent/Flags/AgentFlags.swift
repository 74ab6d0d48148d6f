import Foundation
import TenonAgents
import TenonMCP
import TenonPlugins
import TenonSession

/// The options that describe an agent. They make the same definition that a file does, and add to a file's.
enum AgentFlags {
    static let all: [Flag] =
        sources + [instructions] + GenerationFlags.all + ModelFlags.all
        + selection + UserApproval.flags + [Consent.flag] + PluginFlags.all

    /// The flags that say where tools come from, and those that choose among them.
    static let sources: [Flag] = [PluginFlags.plugin, mcp, mcpConfig, agent]
    static let selection: [Flag] = [include, exclude, rename]
    static let agent = Flag("agent", "Start from an agent's file, or an installed agent.", value: "FILE|NAME")

    private static let instructions = Flag("instructions", "Tell the model how to behave.", value: "TEXT")
    private static let mcp = Flag(
        "mcp", "Use the tools of an MCP server, which is not sandboxed.", value: "COMMAND", isRepeatable: true)
    private static let mcpConfig = Flag(
        "mcp-config", "Use the servers in a JSON file's mcpServers.", value: "FILE", isRepeatable: true)
    private static let include = Flag(
        "include", "Offer only the included tools of their source.", value: "[SOURCE.]TOOL", isRepeatable: true)
    private static let exclude = Flag("exclude", "Do not offer a tool.", value: "[SOURCE.]TOOL", isRepeatable: true)
    private static let rename = Flag(
        "rename", "Offer a tool under another name.", value: "[SOURCE.]TOOL=NAME", isRepeatable: true)

    /// Gets the user's consent, loads the plugins and starts the servers. `view` is shown the calls.
    ///
    /// With `start`, the `--deadline` began to run then, and covers this too.
    static func team(_ arguments: Arguments, view: LiveView? = nil, since start: ContinuousClock.Instant? = nil)
        async throws -> Team
    {
        let models = try ModelFlags(arguments)
        let generation = try GenerationFlags(arguments)
        let plugins = try PluginFlags(arguments)
        var agents: [AgentDefinition] = [AgentDefinition()]
        if let reference = arguments.string(agent) {
            agents = try await AgentDefinition.team(startingAt: AgentStore(home: Home()).file(for: reference))
        }
        agents[0].instructions = arguments.string(instructions) ?? agents[0].instructions
        agents[0].sources += plugins.references.map(ToolSource.plugin) + (try servers(arguments).map(ToolSource.server))
        agents[0].selection.included = arguments.strings(include)
        agents[0].selection.excluded = arguments.strings(exclude)
        agents[0].selection.newNames = try arguments.pairs(rename)
        for index in agents.indices {
            generation.apply(to: &agents[index], isFirst: index == 0)
            if models.choice != nil { agents[index].model = AgentDefinition.Model() }
            try await Consent(arguments).require(for: agents[index], beyond: plugins.options)
        }

        let approval = UserApproval(arguments)
        let observer = CallObserver { call in
            try await approval.decide(on: call.toolName, arguments: call.arguments)
        } willCall: { call in
            view?.show(call)
        } didCall: { _, output in
            view?.show(output)
        } didThink: { reasoning in
            view?.show(reasoning)
        }
        let options = Team.Options(plugins: plugins.options, observer: observer, model: models.model) {
            try await MCPClient($0, timeout: plugins.options.timeout, onEvent: plugins.options.onEvent)
        }
        let deadline = (start ?? .now) + (start == nil ? .seconds(Int32.max) : agents[0].guards.deadline)
        guard let team = try await withDeadline(deadline, { [agents] in try await Team(agents, options: options) })
        else {
            throw LoopGuards.Trip(reason: .deadline)
        }
        let names = team.members.flatMap(\.tools).map(\.name)
        if let name = arguments.strings(UserApproval.one).first(where: { !names.contains($0) }) {
            await team.close()
            throw TenonError(.usage, "--yes-to names no tool: '\(name)'.\(name.suggestion(from: names))")
        }
        return team
    }

    private static func servers(_ arguments: Arguments) throws -> [MCPServerConfiguration] {
        try arguments.strings(mcp).map { try MCPServerConfiguration(commandLine: $0) }
            + arguments.strings(mcpConfig).flatMap {
                try MCPServerConfiguration.load(from: URL(filePath: $0), onSkip: { Console.note($0) })
            }
    }
}
