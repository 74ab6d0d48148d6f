package import TenonSession

/// An agent as a tool for a program outside: each call is one turn, in a session of its own.
package struct AgentTool: Tool {
    @Generable
    package struct Arguments {
        @Guide(description: "The whole question or task, with every fact that it needs.") let question: String
    }

    private let team: Team
    private let isGrounded: Bool

    /// If `isGrounded`, an answer with a figure from nowhere is a failure.
    package init(_ team: Team, isGrounded: Bool = false) {
        self.team = team
        self.isGrounded = isGrounded
    }

    package var name: String { "ask_\(team.name)" }

    package var description: String {
        let own = team.members[0].definition.description
        return own.isEmpty ? "Puts a question to the agent \(team.name), which has its own tools." : own
    }

    package var changesState: Bool { team.members.flatMap(\.tools).contains(where: \.changesState) }
    package var onlyReads: Bool { team.members.flatMap(\.tools).allSatisfy { $0.effect == .reads } }

    package func call(arguments: Arguments) async throws -> String {
        await team.refreshForConversation()
        let response = try await team.session().respond(to: arguments.question)
        let stop = response.stop == .answered ? [] : ["(\(LoopGuards.Trip(reason: response.stop).message))"]
        let notes = response.notes + stop
        if isGrounded, response.doubt != nil { throw ToolFailure(notes.joined(separator: "\n\n")) }
        return ([response.content] + notes).joined(separator: "\n\n")
    }
}
