import Foundation
import Synchronization
import TenonSession
import TenonTesting
import Testing

@Suite struct JournalTests {
    /// A disk that has room for so many records.
    final class Disk: Journal {
        let stored = Mutex<[Data]>([])
        let room: Int

        init(room: Int = .max) { self.room = room }

        func append(_ record: JournalRecord) throws {
            try stored.withLock {
                guard $0.count < room else { throw Boom() }
                $0.append(try JSONEncoder().encode(record))
            }
        }

        func records() throws -> [JournalRecord] {
            try stored.withLock { try $0.map { try JSONDecoder().decode(JournalRecord.self, from: $0) } }
        }
    }

    let log = Log()

    func session() -> LanguageModelSession {
        let model = ScriptedModel { request in
            let done = request.transcript.count { if case .toolOutput = $0 { true } else { false } }
            return done < 3 ? .call("tide", #"{"port": "\#(done)"}"#) : .answer("Done.")
        }
        let tide = Tide(changesState: true) { [log] port in
            log.add(port)
            return "Set."
        }
        return LanguageModelSession(model: model, tools: [tide])
    }

    @Test(arguments: 1...19) func noCallRunsTwiceWhereverTheDiskFills(room: Int) async throws {
        let full = Disk(room: room)
        let first = session()
        first.journal = full
        await #expect(throws: (any Error).self) { try await first.respond(to: "Go.") }

        let disk = Disk()
        for record in try full.records() { try disk.append(record) }
        let second = session()
        try await second.restore(from: disk)
        #expect(second.unfinishedTurn?.calls.count(where: \.wasStarted) == log.lines.count)
        #expect(try await second.resume().content == "Done.")
        #expect(log.lines == ["0", "1", "2"])
    }

    @Test func aPausedTurnIsAValue() async throws {
        let first = session()
        first.approver = { _ in .pause }
        await #expect(throws: LanguageModelSession.Pause.self) { try await first.respond(to: "Go.") }
        let stored = try JSONEncoder().encode(first.unfinishedTurn)

        let second = session()
        second.approver = { _ in .deny }
        second.unfinishedTurn = try JSONDecoder().decode(TurnState.self, from: stored)
        try await second.resume(approval: .approve)
        #expect(log.lines == ["0"])
    }
}
