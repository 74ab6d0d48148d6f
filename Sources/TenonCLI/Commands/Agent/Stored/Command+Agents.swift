import Foundation
import TenonAgents
import TenonJSON
import TenonSupport

extension Command {
    static let agents: [Command] = [
        Command(name: "agents", summary: "List the agents that can be used by name.", flags: [.json], run: listAgents),
        Command(
            name: "agents install", summary: "Let an agent's file be used by name, from any folder.",
            operands: [Operand("FILE", "The agent's file, which must stay where it is.")], flags: [agentName],
            notes: "Example: tenon agents install librarian.md && tenon chat --agent librarian", run: installAgent),
        Command(
            name: "agents remove", summary: "Forget an agent's name. Its file stays.",
            operands: [Operand("NAME", "The agent's name.")]
        ) { arguments in
            try AgentStore(home: Home()).remove(arguments.operands[0])
            Console.print("Removed \(arguments.operands[0]).")
            return .done
        },
    ]

    private static let agentName = Flag("name", "Install it under this name, and not its own.", value: "NAME")

    private static func listAgents(_ arguments: Arguments) -> ExitStatus {
        let agents = AgentStore(home: Home()).all
        if arguments.has(.json) {
            Console.print(json: .array(agents.map { ["name": .string($0.name), "path": .string($0.file.path)] }))
        } else if agents.isEmpty {
            Console.note("No agent is installed. Add one with 'tenon agents install FILE'.")
        } else {
            Console.print(Help.table(agents.map { ($0.name, $0.file.path + ($0.file.exists ? "" : " (missing)")) }))
        }
        return .done
    }

    private static func installAgent(_ arguments: Arguments) async throws -> ExitStatus {
        let url = URL(filePath: arguments.operands[0]).absoluteURL.resolvingSymlinksInPath()
        let agent = try await AgentDefinition.team(startingAt: url)[0]
        let name = arguments.string(agentName) ?? agent.name
        try AgentStore(home: Home()).install(url, as: name)
        Console.print("Installed \(name). Use it with --agent \(name).")
        return .done
    }
}
