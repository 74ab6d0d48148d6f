package import Foundation
import Synchronization
package import TenonJSON
package import TenonSession

/// A conversation on disk: a transcript in its `Codable` form, and beside it a journal of what has happened since.
package final class SessionFile: Sendable {
    /// What the file itself holds.
    package struct Contents: Sendable {
        package let transcript: Transcript
        let properties: JSON.Object
        /// How the conversation's agent was described, for the command to read.
        package let agent: JSONReader?
    }

    /// What was last loaded or saved, so that neither need be done again.
    private struct Memory {
        var stamps: [Stamp?] = []
        var savedCount: Int = 0
        var agent: JSON?
        var isJournalAhead: Bool = false
    }

    /// Changes whenever a file does.
    private struct Stamp: Equatable {
        let number: UInt64?
        let size: UInt64?
        let modified: Date?
    }

    private static let sizeLimit: Int = 1 << 30
    /// A longer conversation is rewritten only as it grows by a quarter, so that a turn's cost does not grow with it.
    private static let alwaysSavedCount: Int = 64

    package let url: URL
    private let journal: FileJournal
    private let memory = Mutex(Memory())

    package init(_ url: URL) throws {
        try File.refuseSpecialFile(at: url)
        self.url = url.resolvingSymlinksInPath()
        journal = FileJournal(self.url.appendingPathExtension("journal"))
    }

    package var journalURL: URL { journal.url }

    /// What the file holds now, if anything.
    package func contents() throws -> Contents? { url.exists ? try read(File(reading: url)) : nil }

    /// The call that waits for approval at this moment, which another process may be about to settle.
    package func pendingCall() throws -> TurnState.Call? {
        try journal.glimpse().last?.calls.first(where: \.awaitsApproval)
    }

    /// The identifiers of its turns, finished or not.
    func turnIDs() throws -> [String] {
        try journal.glimpse().map(\.prompt.id) + (contents()?.transcript.filter(\.isPrompt).map(\.id) ?? [])
    }

    /// Brings a session up to date, lets it take a turn, and saves that however it ends. No other process comes between.
    ///
    /// A missing or empty file is a new conversation. `agent` is stored before the turn, for whoever resumes it.
    package nonisolated(nonsending) func turn<Value>(
        of session: LanguageModelSession, agent: JSON?, waiting: Waiting,
        _ respond: nonisolated(nonsending) () async throws -> Value
    ) async throws -> Value {
        try await holding(session, waiting) { file in
            if memory.withLock({ $0.agent != agent || $0.savedCount == 0 }) {
                memory.withLock { $0.agent = agent }
                session.adoptInstructions()
                try write(session, holding: &file)
            }
            let (instructions, last) = (session.transcript.instructions, session.transcript.last?.id)
            let count = session.transcript.count
            memory.withLock { $0.isJournalAhead = true }
            do {
                let value = try await respond()
                let transcript = session.transcript
                let onlyGrew =
                    transcript.instructions == instructions && transcript.prefix(count).last?.id == last
                let saved = memory.withLock { $0.savedCount }
                if !onlyGrew || saved < Self.alwaysSavedCount || transcript.count > saved + saved / 4 {
                    try write(session, holding: &file)
                }
                return value
            } catch {
                // The journal has it all, so this may fail without loss.
                if session.unfinishedTurn?.hasRunCalls == true { try? write(session, holding: &file) }
                throw error
            }
        }
    }

    /// Changes a conversation between turns. An unfinished turn can no longer be resumed after that.
    package nonisolated(nonsending) func edit<Value>(
        _ session: LanguageModelSession, waiting: Waiting, _ change: () -> Value
    ) async throws -> Value {
        try await holding(session, waiting) { file in
            session.transcript = session.settledTranscript
            session.unfinishedTurn = nil
            let value = change()
            try write(session, holding: &file)
            return value
        }
    }

    package nonisolated(nonsending) func waitUntilFree(_ waiting: Waiting) async throws {
        release(try await lock(waiting))
    }

    /// Loads the conversation into a session.
    package nonisolated(nonsending) func restore(_ session: LanguageModelSession, waiting: Waiting) async throws {
        try await holding(session, waiting) { _ in }
    }

    /// Writes into the file whatever turns this process has left in the journal.
    package nonisolated(nonsending) func flush(_ session: LanguageModelSession) async throws {
        guard memory.withLock({ $0.isJournalAhead }), session.unfinishedTurn == nil else { return }
        try await holding(session, Waiting()) { try write(session, holding: &$0) }
    }

    /// Saves a copy of a session in place of another conversation, but never in place of any other kind of file.
    package nonisolated(nonsending) func save(copyOf session: LanguageModelSession, agent: JSON?) async throws {
        var file = try await lock(Waiting())
        defer { release(file) }
        _ = try read(file)
        memory.withLock { $0.agent = agent }
        try write(session, holding: &file, keepsJournal: false)
    }

    package nonisolated(nonsending) func delete() async throws {
        let file = try await lock(Waiting())
        defer { release(file) }
        try journal.clear()
        try FileManager.default.removeItem(at: url)
    }

    // MARK: Reading and writing

    private func read(_ file: File) throws -> Contents? {
        let text = try TextFile(file, limit: Self.sizeLimit)
        guard !text.text.allSatisfy(\.isWhitespace) else { return nil }
        do {
            let document = JSONReader(try text.json(maximumDepth: JSON.maximumStoredDepth), source: url.path)
            return Contents(
                transcript: try Transcript(reading: document), properties: try document["properties"]?.object() ?? [:],
                agent: document["agent"])
        } catch let error as TenonError {
            throw TenonError(.invalidSession, "\(error.message) It was left as it is: repair it, or name another file.")
        }
    }

    private nonisolated(nonsending) func load(_ file: File, into session: LanguageModelSession) async throws {
        let contents = try read(file)
        session.transcript = contents?.transcript ?? Transcript()
        session.properties.restore(contents?.properties ?? [:])
        // The file is made before the first turn, so a journal without one is left from a deleted conversation.
        if contents == nil { try journal.clear() }
        try await session.restore(from: journal)
        memory.withLock {
            $0.savedCount = contents.map { max($0.transcript.count, 1) } ?? 0
            $0.agent = contents?.agent?.json
        }
    }

    /// The new file is locked before it takes the old one's place, so that the lock is never let go.
    private func write(_ session: LanguageModelSession, holding file: inout File, keepsJournal: Bool = true) throws {
        let transcript = session.settledTranscript
        var document = transcript.json.object ?? [:]
        let properties = session.properties.shared
        document["properties"] = properties.isEmpty ? nil : .object(properties)
        document["agent"] = memory.withLock { $0.agent }
        var replacement = file
        try File.replace(url, permissions: 0o600) { draft in
            _ = try draft.tryLock()
            try draft.write(JSON.object(document).text(.indented(1)) + "\n")
            replacement = draft
        }
        file = replacement
        if session.unfinishedTurn == nil || !keepsJournal { try journal.clear() }
        memory.withLock { ($0.savedCount, $0.isJournalAhead) = (max(transcript.count, 1), false) }
    }

    // MARK: Locking

    /// How to wait for another process that is using the file.
    package struct Waiting: Sendable {
        let deadline: ContinuousClock.Instant?
        let announce: @Sendable () -> Void

        package init(until deadline: ContinuousClock.Instant? = nil, announce: @escaping @Sendable () -> Void = {}) {
            self.deadline = deadline
            self.announce = announce
        }
    }

    private nonisolated(nonsending) func holding<Value>(
        _ session: LanguageModelSession, _ waiting: Waiting,
        _ work: nonisolated(nonsending) (inout File) async throws -> Value
    ) async throws -> Value {
        var file = try await lock(waiting)
        defer { release(file) }
        if case let stamps = stamps, memory.withLock({ $0.stamps != stamps }) { try await load(file, into: session) }
        defer { memory.withLock { [stamps] in $0.stamps = stamps } }
        return try await work(&file)
    }

    private var stamps: [Stamp?] {
        [url, journal.url].map { url in
            (try? FileManager.default.attributesOfItem(atPath: url.path)).map {
                Stamp(
                    number: $0[.systemFileNumber] as? UInt64, size: $0[.size] as? UInt64,
                    modified: $0[.modificationDate] as? Date)
            }
        }
    }

    /// Saving replaces the file, so whoever waited for the old one must start again on the new.
    private nonisolated(nonsending) func lock(_ waiting: Waiting) async throws -> File {
        while true {
            let file = try await File.lock(url, permissions: 0o600, whenWaiting: waiting.announce) {
                if let deadline = waiting.deadline, .now >= deadline { throw LoopGuards.Trip(reason: .deadline) }
            }
            if file.isStillAtPath { return file }
        }
    }

    /// Locking creates the file, which should not stay behind if nothing was saved.
    private func release(_ file: File) {
        journal.unlock()
        if file.isStillAtPath, stamps[0]?.size == 0 { unlink(url.path) }
    }
}

extension TenonError.Code {
    /// A saved conversation is damaged, or was written by a later release.
    static let invalidSession: Self = Self(rawValue: "invalid_session")
}
