public import FoundationEssentials
import Synchronization
import TenonJSON
public import TenonSupport

/// A journal in a file that only its owner can read.
///
/// The first use locks the file for as long as the journal lives, so two processes cannot resume one turn. Each line is
/// a checksum and a record. A last line that was cut short is dropped, and any other damage is refused.
public final class FileJournal: Journal {
    private struct State {
        /// Open and locked.
        var file: File?
        /// The end of the last whole record, as of the last read or write.
        var end: (offset: Int, checksum: String)?
    }

    private static let sizeLimit: Int = 1 << 30
    private static let checksumLength: Int = 16

    /// The file, which is created with the first record.
    public let url: URL
    private let state = Mutex(State())

    /// Names a journal's file.
    public init(_ url: URL) { self.url = url }

    /// Writes a record through to the disk.
    public func append(_ record: JournalRecord) async throws {
        try await offPool { [self] in
            try state.withLock { state in
                let file = try open(&state)
                let end = try state.end ?? read(file).end
                let text = record.json.text()
                let checksum = Self.checksum(of: text.utf8, after: end.checksum)
                let line = "\(checksum) \(text)\n"
                state.end = end
                try file.store(line, at: end.offset)
                state.end = (end.offset + line.utf8.count, checksum)
            }
        }
    }

    /// Reads the file. If it is damaged, or a later release wrote it, this throws and leaves it as it is.
    public func records() async throws -> [JournalRecord] {
        try await offPool { [self] in
            try state.withLock { state -> [JournalRecord] in
                guard url.exists else {
                    state = State()
                    return []
                }
                let (records, end) = try read(open(&state))
                state.end = end
                return records
            }
        }
    }

    /// Deletes the file. Do this once the transcript is stored elsewhere, unless a turn is unfinished.
    public func clear() throws {
        try state.withLock { state in
            guard url.exists else {
                state = State()
                return
            }
            try withExtendedLifetime(open(&state)) { try FileManager.default.removeItem(at: url) }
            state = State()
        }
    }

    /// The turns as they stand at this moment, even while another process is adding to them.
    package func glimpse() throws -> [TurnState] {
        guard let file = try? File(reading: url) else { return [] }
        return TurnState.all(in: try read(file).records)
    }

    /// Lets other processes use the file. If one does, ``records()`` must be called before the next record is added.
    package func unlock() { state.withLock { $0.file = nil } }

    private func open(_ state: inout State) throws -> File {
        if let file = state.file { return file }
        let file = try File(record: url)
        guard try file.tryLock(), file.isStillAtPath else {
            throw TenonError(.invalidJournal, "Another session is using \(url.path). Wait for it to end.")
        }
        state.file = file
        return file
    }

    private func read(_ file: File) throws -> (records: [JournalRecord], end: (offset: Int, checksum: String)) {
        try file.rewind()
        let lines = try file.readAll(limit: Self.sizeLimit).split(separator: 0x0A, omittingEmptySubsequences: false)
        var end = (offset: 0, checksum: "")
        do {
            let records = try zip(1..., lines.dropLast()).map { number, line in
                let text = line.dropFirst(Self.checksumLength + 1)
                let json = try? JSON(parsing: text, maximumDepth: JSON.maximumStoredDepth)
                let record = try json.map {
                    try JournalRecord(reading: JSONReader($0, source: "\(url.path), line \(number),"))
                }
                end = (end.offset + line.count + 1, Self.checksum(of: text, after: end.checksum))
                guard let record, line.starts(with: end.checksum.utf8) else {
                    throw TenonError(.invalidJournal, "\(url.path) is damaged at line \(number).")
                }
                return record
            }
            return (records, end)
        } catch let error as TenonError {
            throw TenonError(
                .invalidJournal, "\(error.message) It was left as it is. To go on without its turns, move it away.")
        }
    }

    /// It covers the checksum before it, so that a missing line shows too.
    private static func checksum(of text: some Sequence<UInt8>, after previous: String) -> String {
        String(SHA256.hexDigest(of: Array(previous.utf8) + text).prefix(checksumLength))
    }
}

extension TenonError.Code {
    /// A journal is damaged, in use, or was written by a later release.
    public static let invalidJournal: Self = Self(rawValue: "invalid_journal")
}
