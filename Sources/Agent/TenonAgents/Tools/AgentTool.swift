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
        let session = team.session()
        let response: LanguageModelSession.Response<String>
        do {
            response = try await session.respond(to: arguments.question)
        } catch {
            // A client that knew nothing of the calls that ran would ask again, and so repeat them.
            let account = session.unfinishedTurn.map { FailedTurn(cause: error, turn: $0, file: nil).account } ?? []
            throw account.isEmpty ? error : ToolFailure(([error.message] + account).joined(separator: "\n"))
        }
        let stop = response.stop == .answered ? [] : ["(\(LoopGuards.Trip(reason: response.stop).message))"]
        let notes = response.notes + stop
        if isGrounded, response.doubt != nil { throw ToolFailure(notes.joined(separator: "\n\n")) }
        return ([response.content] + notes).joined(separator: "\n\n")
    }
}
