package import TenonSession

/// An agent as a tool for a program outside: each call is one turn, in a session of its own.
package struct AgentTool: Tool {
    @Generable
    package struct Arguments {
        @Guide(description: "The whole question or task, with every fact that it needs.") let question: String
    }

    private let team: Team

    package init(_ team: Team) { self.team = team }

    package var name: String { "ask_\(team.name)" }

    package var description: String {
        let own = team.members[0].definition.description
        return own.isEmpty ? "Puts a question to the agent \(team.name), which has its own tools." : own
    }

    package var changesState: Bool { team.members.flatMap(\.tools).contains(where: \.changesState) }

    package func call(arguments: Arguments) async throws -> String {
        let response = try await team.session().respond(to: arguments.question)
        let warnings = [
            response.doubt?.message, response.stop == .answered ? nil : LoopGuards.Trip(reason: response.stop).message,
        ]
        return ([response.content] + warnings.compactMap { $0.map { "(\($0))" } }).joined(separator: "\n\n")
    }
}
