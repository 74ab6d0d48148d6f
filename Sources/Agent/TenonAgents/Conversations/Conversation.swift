import Foundation
import TenonJSON
package import TenonSession
package import TenonSupport

/// A team's session, with the file that it is saved in and the record from which its changes can be undone.
package final class Conversation: Sendable {
    /// Where a conversation is kept, and what is kept with it.
    package struct Storage: Sendable {
        let file: SessionFile?
        let history: UndoHistory
        let agent: SavedAgent
        let home: Home
        /// Whether the file goes on naming the agent that it has, as when a turn is resumed.
        package var keepsSavedAgent: Bool = false
        /// Whether the user typed the agent's options or consented to them, as opposed to trusting them for one run.
        package var isAgentConsented: Bool = false
        package var waiting = SessionFile.Waiting()

        package init(file: SessionFile?, history: UndoHistory, agent: SavedAgent, home: Home) {
            self.file = file
            self.history = history
            self.agent = agent
            self.home = home
        }
    }

    package let team: Team
    package let session: LanguageModelSession
    let storage: Storage
    /// What the file is to remember.
    private let savedAgent: JSON?

    /// Goes on from what the file holds, if there is one.
    package init(_ team: Team, storage: Storage) async throws {
        let saved = try storage.file?.contents()
        self.team = team
        self.storage = storage
        savedAgent = storage.keepsSavedAgent ? saved?.agent?.json : storage.agent.json
        session = team.session(
            instructions: team.members[0].definition.instructions ?? saved?.transcript.instructions?.segments.text)
        session.changeObserver = { try storage.history.save(UndoHistory.Turn($0, by: storage.agent)) }
        try await storage.file?.restore(session, waiting: storage.waiting)
    }

    package var file: SessionFile? { storage.file }

    /// Runs one turn, and saves it. A failure comes out as a ``FailedTurn``, with the calls that ran.
    package nonisolated(nonsending) func turn<Value>(_ respond: nonisolated(nonsending) () async throws -> Value)
        async throws -> Value
    {
        nonisolated(nonsending) func recorded() async throws -> Value {
            do {
                return try await respond()
            } catch {
                guard let turn = session.unfinishedTurn else { throw error }
                session.properties.restore(turn.properties)
                throw FailedTurn(cause: error, turn: turn, file: file?.url)
            }
        }
        guard let file else { return try await recorded() }
        try await recordConsent(for: file)
        return try await file.turn(of: session, agent: savedAgent, waiting: storage.waiting) { try await recorded() }
    }

    /// Changes the session between turns, and its file if it has one.
    package nonisolated(nonsending) func edit<Value>(_ change: () -> Value) async throws -> Value {
        guard let file else { return change() }
        return try await file.edit(session, waiting: storage.waiting, change)
    }

    package func save(copyTo other: SessionFile) async throws {
        try await other.save(copyOf: session, agent: storage.agent.json)
        try await recordConsent(for: other)
    }

    /// Does some work and then, however that ends, saves what is left and stops the team.
    package nonisolated(nonsending) func closing<Value>(after work: nonisolated(nonsending) () async throws -> Value)
        async throws -> Value
    {
        try await team.closing {
            do {
                let value = try await work()
                try await file?.flush(session)
                return value
            } catch {
                try? await file?.flush(session)
                throw error
            }
        }
    }

    private func recordConsent(for file: SessionFile) async throws {
        guard storage.isAgentConsented else { return }
        try await TrustStore(home: storage.home).approve(storage.agent.demands, of: file.url)
    }
}
