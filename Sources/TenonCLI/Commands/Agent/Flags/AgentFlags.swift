import Foundation
import TenonAgents
import TenonMCP
import TenonPlugins
import TenonSession

/// The options that describe an agent. They make the same definition that a file does, and add to a file's.
enum AgentFlags {
    static let all: [Flag] =
        sources + [instructions, sandboxServers] + GenerationFlags.all + ModelFlags.all
        + selection + UserApproval.flags + [Consent.flag] + PluginFlags.all

    /// The flags that say where tools come from, and those that choose among them.
    static let sources: [Flag] = [PluginFlags.plugin, mcp, mcpConfig, agent]
    static let selection: [Flag] = [include, exclude, rename]
    static let agent = Flag("agent", "Start from an agent's file, or an installed agent.", value: "FILE|NAME")

    static let agents = Flag(
        "agent", "Serve an agent's file, or an installed agent.", value: "FILE|NAME", isRepeatable: true)
    static let sandboxServers = Flag("sandbox-mcp", "Start MCP servers in the plugins' sandbox, with their grants.")
    private static let instructions = Flag("instructions", "Tell the model how to behave.", value: "TEXT")
    static let mcp = Flag(
        "mcp", "Use the tools of an MCP server.", value: "COMMAND|URL", isRepeatable: true)
    private static let mcpConfig = Flag(
        "mcp-config", "Use the servers in a JSON file's mcpServers.", value: "FILE", isRepeatable: true)
    private static let include = Flag(
        "include", "Offer only the included tools of their source.", value: "[SOURCE.]TOOL", isRepeatable: true)
    private static let exclude = Flag("exclude", "Do not offer a tool.", value: "[SOURCE.]TOOL", isRepeatable: true)
    private static let rename = Flag(
        "rename", "Offer a tool under another name.", value: "[SOURCE.]TOOL=NAME", isRepeatable: true)

    /// Whether the user picked among the sources' tools, by flags or in a file.
    static func choosesTools(_ arguments: Arguments) -> Bool {
        [include, exclude, agent].contains(where: arguments.has)
    }

    /// Gets the user's consent, loads the plugins and starts the servers. `view` is shown the calls.
    ///
    /// With `start`, the `--deadline` began to run then, and covers this too.
    static func team(_ arguments: Arguments, view: LiveView? = nil, since start: ContinuousClock.Instant? = nil)
        async throws -> Team
    {
        try await teams(arguments, approval: UserApproval(arguments), view: view, since: start)[0]
    }

    /// A team for each `--agent`, or one if there is none. The flags for tools and instructions add to the first.
    static func teams(
        _ arguments: Arguments, approval: UserApproval, view: LiveView? = nil,
        since start: ContinuousClock.Instant? = nil, onEvent: @escaping @Sendable (Plugin.Event) -> Void = { _ in }
    ) async throws -> [Team] {
        let models = try ModelFlags(arguments)
        let plugins = try PluginFlags(arguments, alsoTelling: onEvent).options
        let groups = try await definitions(arguments, replacingModels: models.choice != nil)
        for agent in groups.joined() { try await Consent(arguments).require(for: agent, beyond: plugins) }

        let observer = CallObserver(approver: approval.decide) { call in
            view?.show(call)
        } didCall: { call, output in
            view?.show(output, of: call)
        } didThink: { reasoning in
            view?.show(reasoning)
        }
        let options = Team.Options(plugins: plugins, observer: observer, model: models.model) {
            try await MCPClient($0, timeout: plugins.timeout, onEvent: plugins.onEvent)
        }
        let deadline = (start ?? .now) + (start == nil ? .seconds(Int32.max) : groups[0][0].guards.deadline)
        guard
            let teams = try await withDeadline(
                deadline, { try await groups.concurrentMap { try await Team($0, options: options) } })
        else {
            throw LoopGuards.Trip(reason: .deadline)
        }
        try plugins.checkConfiguration(
            against: teams.flatMap(\.plugins).map(\.manifest), servers: teams.flatMap(\.serverNames))
        let names = teams.flatMap(\.members).flatMap(\.tools).map(\.name)
        if let name = arguments.strings(UserApproval.one).first(where: { !names.contains($0) }) {
            if let withheld = teams.flatMap(\.plugins).map(\.withheld).first(where: { $0.tools.contains(name) }) {
                throw TenonError(.usage, "--yes-to names \(name), which is not offered without \(withheld.lack.flags)")
            }
            throw TenonError(.usage, "--yes-to names no tool: '\(name)'.\(name.suggestion(from: names))")
        }
        return teams
    }

    private static func definitions(_ arguments: Arguments, replacingModels: Bool) async throws -> [[AgentDefinition]] {
        var groups = try await arguments.strings(agent).concurrentMap {
            try await AgentDefinition.team(startingAt: AgentStore(home: Home()).file(for: $0))
        }
        if groups.isEmpty { groups = [[AgentDefinition()]] }
        groups[0][0].instructions = arguments.string(instructions) ?? groups[0][0].instructions
        groups[0][0].sources += arguments.strings(PluginFlags.plugin).map(ToolSource.plugin) + (try servers(arguments))
        groups[0][0].selection.included += arguments.strings(include)
        groups[0][0].selection.excluded += arguments.strings(exclude)
        groups[0][0].selection.newNames = try arguments.pairs(rename)
        let generation = try GenerationFlags(arguments)
        return groups.map { group in
            group.enumerated().map { index, agent in
                var agent = agent
                for notice in agent.notices { Console.note(notice, style: .dim) }
                generation.apply(to: &agent, isFirst: index == 0)
                if replacingModels { agent.model = AgentDefinition.Model() }
                return agent
            }
        }
    }

    /// A server from a file of many may fail to start, and costs only itself.
    private static func servers(_ arguments: Arguments) throws -> [ToolSource] {
        let named = try arguments.strings(mcp).map { try MCPServerConfiguration(commandLine: $0) }
        let listed = try arguments.strings(mcpConfig).flatMap {
            try MCPServerConfiguration.load(from: URL(filePath: $0), onSkip: { Console.note($0) })
        }
        let isSandboxed = arguments.has(sandboxServers)
        return named.map { .server($0, isSandboxed: isSandboxed) }
            + listed.map { .server($0, isSandboxed: isSandboxed, isOptional: true) }
    }
}
