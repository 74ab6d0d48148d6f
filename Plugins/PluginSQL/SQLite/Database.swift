import CSQLite
import FoundationEssentials
import Glibc
import TenonSDK

/// A connection to an SQLite database, for one task at a time. Cancelling that task stops its statement.
package final class Database {
    /// The pragmas that only describe the schema.
    private static let allowedPragmas: Set<String> = [
        "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list",
        "data_version",
    ]

    let handle: OpaquePointer?
    /// The file and when it was last changed, if it is being read without locks.
    private var unlocked: (path: String, since: Date?)?

    /// Opens a database to change it, and creates it if need be. Without a path, it is in memory.
    package convenience init(writing path: String = ":memory:") throws {
        try self.init(path, called: path, flags: SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
    }

    /// Opens a database that someone else owns, and creates no file beside it.
    package convenience init(reading configured: String) throws {
        let path = configured == ":memory:" ? configured : URL(filePath: configured).resolvingSymlinksInPath().path
        // Opening an idle WAL database would create its side files.
        let unlocked = Self.isIdleInWALMode(path) ? (path, Self.modificationDate(of: path)) : nil
        let escaped = path.utf8.map { "%" + String(Int($0) + 0x100, radix: 16).dropFirst() }.joined()
        try self.init(
            "file:\(escaped)?\(unlocked == nil ? "readonly_shm=1" : "immutable=1")", called: configured,
            flags: SQLITE_OPEN_READONLY | SQLITE_OPEN_URI)
        self.unlocked = unlocked
    }

    private init(_ address: String, called name: String, flags: Int32) throws {
        var opened: OpaquePointer?
        let status = sqlite3_open_v2(address, &opened, flags | SQLITE_OPEN_NOMUTEX, nil)
        handle = opened
        guard status == SQLITE_OK else {
            throw ToolFailure("Cannot open \(name): \(String(cString: strerror(sqlite3_system_errno(handle)))).")
        }
        sqlite3_busy_timeout(handle, 5000)
        sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, 64 << 20)
        sqlite3_exec(handle, "PRAGMA temp_store = MEMORY", nil, nil, nil)
        sqlite3_progress_handler(handle, 10_000, { _ in Task.isCancelled ? 1 : 0 }, nil)
    }

    deinit { sqlite3_close(handle) }

    /// The row that was inserted last.
    package var lastRowID: Int { Int(sqlite3_last_insert_rowid(handle)) }

    /// Runs statements that take no values and give no rows.
    package func execute(_ sql: String) throws {
        guard sqlite3_exec(handle, sql, nil, nil, nil) == SQLITE_OK else { throw failure }
    }

    /// Compiles a statement, which can be run many times.
    package func prepare(_ sql: String) throws -> Statement { try Statement(sql, in: self) }

    /// All the rows of a statement, with `?` standing for each of `values`.
    package func rows(_ sql: String, _ values: Value...) throws -> [[Value]] { try prepare(sql).rows(values) }

    /// Keeps all of the changes that `body` makes or, if it throws, none.
    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        try execute("BEGIN IMMEDIATE")
        do {
            let result = try body()
            try execute("COMMIT")
            return result
        } catch {
            try? execute("ROLLBACK")
            throw error
        }
    }

    /// Refuses, while `body` runs, what a statement that only reads could still do: reach other files, or change settings.
    func restricted<Result>(_ body: () throws -> Result) throws -> Result {
        sqlite3_set_authorizer(handle, { _, action, name, _, _, _ in Database.authorize(action, name) }, nil)
        defer { sqlite3_set_authorizer(handle, nil, nil) }
        let result = try body()
        if let unlocked, unlocked.since != Self.modificationDate(of: unlocked.path) {
            throw ToolFailure("The database changed while it was being read. Run the query again.")
        }
        return result
    }

    /// Why the latest call failed.
    var failure: any Error {
        switch sqlite3_errcode(handle) {
        case SQLITE_INTERRUPT: CancellationError()
        case SQLITE_AUTH: Self.refusal
        case let code: SQLiteError(code: code, message: String(cString: sqlite3_errmsg(handle)))
        }
    }

    static var refusal: ToolFailure { ToolFailure("The database is read-only. Give one SELECT statement.") }

    private static func authorize(_ action: Int32, _ name: UnsafePointer<CChar>?) -> Int32 {
        switch action {
        case SQLITE_ATTACH, SQLITE_DETACH, SQLITE_TRANSACTION, SQLITE_SAVEPOINT: SQLITE_DENY
        case SQLITE_PRAGMA:
            allowedPragmas.contains(name.map { String(cString: $0).lowercased() } ?? "") ? SQLITE_OK : SQLITE_DENY
        default: SQLITE_OK
        }
    }

    private static func isIdleInWALMode(_ path: String) -> Bool {
        guard access(path + "-wal", F_OK) != 0, let stream = fopen(path, "re") else { return false }
        defer { fclose(stream) }
        // Byte 19 of the header is the version needed to read the file, which is 2 in WAL mode.
        return fseek(stream, 19, SEEK_SET) == 0 && fgetc(stream) == 2
    }

    private static func modificationDate(of path: String) -> Date? {
        (try? FileManager.default.attributesOfItem(atPath: path))?[.modificationDate] as? Date
    }
}

/// An error in SQLite's own words.
package struct SQLiteError: Error, CustomStringConvertible {
    let code: Int32
    package let message: String

    package var description: String { "SQLite says: \(message)." }

    /// Whether the file is damaged, or is no database at all.
    package var isCorruption: Bool { code == SQLITE_CORRUPT || code == SQLITE_NOTADB }

    /// The table that a statement names, if the error is that there is none.
    package var missingTable: String? { subject(of: "no such table: ") }

    var missingColumn: String? { subject(of: "no such column: ") }

    private func subject(of start: String) -> String? {
        message.utf8.starts(with: start.utf8) ? String(message.utf8.dropFirst(start.utf8.count)) : nil
    }
}
