package import Foundation
import TenonJSON
package import TenonSession

/// A conversation on disk: a transcript in its `Codable` form, with the session's properties beside it.
package struct SessionFile: Sendable {
    private static let sizeLimit: Int = 1 << 30

    package let url: URL

    package init(_ url: URL) { self.url = url.resolvingSymlinksInPath() }

    /// Loads the file into a session, lets `change` work on it, and saves it. No other process comes between.
    ///
    /// A missing or empty file is a new conversation. If `change` throws, the file stays as it was.
    package nonisolated(nonsending) func update<Value>(
        _ session: LanguageModelSession, whenWaiting: () -> Void = {},
        _ change: nonisolated(nonsending) () async throws -> Value
    ) async throws -> Value {
        let file = try await lock(whenWaiting: whenWaiting)
        defer { release(file) }
        try load(file, into: session)
        let value = try await change()
        try write(session)
        return value
    }

    /// What the file holds now, if anything.
    package func transcript() throws -> Transcript? { url.exists ? try read(File(reading: url))?.transcript : nil }

    /// Loads the file into a session, and leaves it as it is.
    package func restore(_ session: LanguageModelSession) throws {
        if url.exists { try load(File(reading: url), into: session) }
    }

    /// Saves a session in place of another conversation, but never in place of any other kind of file.
    package func save(_ session: LanguageModelSession) async throws {
        let file = try await lock {}
        defer { release(file) }
        _ = try read(file)
        try write(session)
    }

    private func read(_ file: File) throws -> (transcript: Transcript, properties: JSON.Object)? {
        let text = try TextFile(file, limit: Self.sizeLimit)
        guard !text.text.allSatisfy(\.isWhitespace) else { return nil }
        do {
            let document = JSONReader(try text.json(), source: url.path)
            return (try Transcript(reading: document), try document["properties"]?.object() ?? [:])
        } catch let error as TenonError {
            throw TenonError(.invalidSession, "\(error.message) It was left as it is: repair it, or name another file.")
        }
    }

    private func load(_ file: File, into session: LanguageModelSession) throws {
        guard let (transcript, properties) = try read(file) else { return }
        session.transcript = transcript
        session.properties.restore(properties)
    }

    private func write(_ session: LanguageModelSession) throws {
        var document = session.transcript.json.object ?? [:]
        let properties = session.properties.shared
        document["properties"] = properties.isEmpty ? nil : .object(properties)
        try File.replace(url, permissions: 0o600, with: JSON.object(document).text(.indented(1)) + "\n")
    }

    /// Saving replaces the file, so whoever waited for the old one must start again on the new.
    private nonisolated(nonsending) func lock(whenWaiting: () -> Void) async throws -> File {
        while true {
            let file = try await File.lock(url, permissions: 0o600, whenWaiting: whenWaiting)
            if file.isStillAtPath { return file }
        }
    }

    /// Locking creates the file, which should not stay behind if nothing was saved.
    private func release(_ file: File) {
        if file.isStillAtPath, (try? FileManager.default.attributesOfItem(atPath: url.path)[.size]) as? UInt64 == 0 {
            unlink(url.path)
        }
    }
}

extension TenonError.Code {
    /// A saved conversation is damaged, or was written by a later release.
    static let invalidSession: Self = Self(rawValue: "invalid_session")
}
