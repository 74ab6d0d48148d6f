import Foundation
import Synchronization
package import TenonMCP
package import TenonPlugins
package import TenonSession
import TenonSupport
import TenonUtilities

/// Agents that are ready to run: the one that starts, and those that it can hand over to or consult.
package struct Team: Sendable {
    /// What the caller decides for all of the agents.
    package struct Options: Sendable {
        let plugins: Plugin.Options
        let observer: CallObserver
        let model: @Sendable (AgentDefinition.Model) throws -> any LanguageModel
        let connect: @Sendable (MCPServerConfiguration) async throws -> MCPClient

        package init(
            plugins: Plugin.Options, observer: CallObserver,
            model: @escaping @Sendable (AgentDefinition.Model) throws -> any LanguageModel,
            connect: @escaping @Sendable (MCPServerConfiguration) async throws -> MCPClient
        ) {
            self.plugins = plugins
            self.observer = observer
            self.model = model
            self.connect = connect
        }
    }

    /// One agent, with its model and tools.
    package struct Member: Sendable {
        package var definition: AgentDefinition
        package let model: any LanguageModel
        let toolbox: Toolbox
        var addedTools: [any Tool] = []

        package var tools: [any Tool] { toolbox.tools + addedTools }
    }

    /// The model that the user has chosen for all of the agents since they started, if any.
    private final class Choice: Sendable {
        let model = Mutex<(any LanguageModel)?>(nil)
    }

    private let choice = Choice()
    /// The first one starts each conversation.
    package var members: [Member]
    package var observer: CallObserver

    /// Loads plugins and starts servers, so the user must have agreed to the definitions' demands.
    ///
    /// An agent that names no model has the first one's.
    package init(_ definitions: [AgentDefinition], options: Options) async throws {
        observer = options.observer
        members = try await definitions.concurrentMap { agent in
            Member(
                definition: agent, model: try options.model((agent.model.name == nil ? definitions[0] : agent).model),
                toolbox: try await Toolbox(for: agent, options: options))
        }
    }

    /// The name of the agent that starts.
    package var name: String { members[0].definition.name }

    /// The names of the MCP servers in use.
    package var serverNames: [String] { members.flatMap(\.toolbox.sources).filter { $0.plugin == nil }.map(\.name) }

    /// Picks up the plugins that were rebuilt.
    package func refreshPlugins() async { for plugin in plugins { await plugin.refresh() } }

    /// Brings the plugins and what their instructions quote up to date, for a new conversation in a server.
    package func refreshForConversation() async {
        await refreshPlugins()
        for plugin in plugins { await plugin.refreshInstructions() }
    }

    package var plugins: [Plugin] { members.flatMap(\.toolbox.sources).compactMap(\.plugin) }

    /// Stands for the agents' files, their skills and their plugins' libraries, and changes when any of those does.
    package func digest() throws -> String {
        let files = try (members.compactMap(\.definition.url) + plugins.map(\.url)).map { try Data(contentsOf: $0) }
        let skills = members.flatMap(\.definition.skills).map { Data(($0.description + $0.text).utf8) }
        let digests = (files + skills).map { SHA256.hexDigest(of: $0) }
        return String(SHA256.hexDigest(of: digests.joined().utf8).prefix(16))
    }

    /// Starts a conversation. `instructions` replace those of the first agent, and `tools` add to its own.
    package func session(history: [Transcript.Entry] = [], instructions: String? = nil, tools: [any Tool] = [])
        -> LanguageModelSession
    {
        var team = self
        team.members[0].definition.instructions = instructions ?? members[0].definition.instructions
        team.members[0].addedTools = tools
        let session = LanguageModelSession(
            profile: TeamProfile(team: team, first: team.members[0]), defaultModel: members[0].model, history: history)
        session.approver = observer.approver
        session.looksUp = members[0].definition.looksUp
        // Otherwise a plugin with no grants could hand the conversation to an agent that has some.
        session.properties.reservedNames = ["baton"]
        return session
    }

    /// Has every agent go on with another model.
    package func use(_ model: any LanguageModel) { choice.model.withLock { $0 = model } }

    package func model(of member: Member) -> any LanguageModel { choice.model.withLock { $0 } ?? member.model }

    /// The agent that holds the conversation.
    package func member(in session: LanguageModelSession) -> Member {
        member(named: session.properties.baton) ?? members[0]
    }

    package func member(named name: String?) -> Member? { members.first { $0.definition.name == name } }

    /// Removes the last turn, with any hand-over in it, and returns whether there was one.
    ///
    /// A summary that the turn began with stays, since it is all that is left of the turns before.
    package func undoTurn(in session: LanguageModelSession) -> Bool {
        guard let start = session.transcript.lastIndex(where: \.isPrompt) else { return false }
        let summary: Transcript.Entry? = session.transcript[start].summary
        guard summary != session.transcript[start] else { return false }
        func recipient(in entries: some Sequence<Transcript.Entry>) -> String? {
            entries.completedCalls.reversed().lazy.filter { !$0.output.isFailure }.compactMap { call, _ in
                members.map(\.definition.name).first { HandOverTool(to: $0, description: "").name == call.toolName }
            }
            .first
        }
        let kept = session.transcript[..<start]
        let undone = session.transcript[start...]
        if recipient(in: undone) != nil { session.properties.baton = recipient(in: kept) }
        session.transcript = Transcript(entries: Array(kept) + (summary.map { [$0] } ?? []))
        return true
    }

    /// Stops the workers and servers.
    package func close() async { _ = try? await members.flatMap(\.toolbox.sources).concurrentMap { await $0.close() } }

    /// Does some work, and closes however that ends.
    package nonisolated(nonsending) func closing<Value>(after work: nonisolated(nonsending) () async throws -> Value)
        async throws -> Value
    {
        do {
            let value = try await work()
            await close()
            return value
        } catch {
            await close()
            throw error
        }
    }

    func members(_ references: [AgentDefinition.Reference]) -> [Member] {
        members.filter { member in references.contains { $0.url == member.definition.url } }
    }
}
