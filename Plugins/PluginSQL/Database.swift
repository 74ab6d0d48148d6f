import CSQLite
import FoundationEssentials
import Glibc
import TenonSDK

/// A database that is open for one call, and that no statement can change.
package final class Database {
    /// What a statement gave.
    package struct Table {
        let columns: [String]
        /// Nil stands for NULL.
        package let rows: [[String?]]
        let hasMoreRows: Bool
    }

    /// The pragmas that only describe the schema.
    private static let allowedPragmas: Set<String> = [
        "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list",
        "data_version",
    ]

    private let path: String
    private var handle: OpaquePointer?
    /// When the file was last changed, if it is being read without locks.
    private let unlockedSince: Date?

    package init(path configured: String) throws {
        path = configured == ":memory:" ? configured : URL(filePath: configured).resolvingSymlinksInPath().path
        // Opening an idle WAL database would create its side files, and nothing here may write.
        unlockedSince = Self.isIdleInWALMode(path) ? Self.modificationDate(of: path) : nil
        let escaped = path.utf8.map { "%" + String(Int($0) + 0x100, radix: 16).dropFirst() }.joined()
        let address = "file:\(escaped)?\(unlockedSince == nil ? "readonly_shm=1" : "immutable=1")"
        guard sqlite3_open_v2(address, &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nil) == SQLITE_OK else {
            throw ToolFailure("Cannot open \(configured): \(String(cString: strerror(sqlite3_system_errno(handle)))).")
        }
        restrict()
    }

    /// Makes a database in memory that holds one table. Each of `columns` is a name with its type.
    package init(table: String, columns: [String], rows: [[String?]]) throws {
        path = ":memory:"
        unlockedSince = nil
        let creation = "BEGIN; CREATE TABLE \(table.quotedForSQL) (\(columns.joined(separator: ", ")))"
        let insertion = "INSERT INTO \(table.quotedForSQL) VALUES (\(columns.map { _ in "?" }.joined(separator: ", ")))"
        var statement: OpaquePointer?
        defer { sqlite3_finalize(statement) }
        guard sqlite3_open(path, &handle) == SQLITE_OK, sqlite3_exec(handle, creation, nil, nil, nil) == SQLITE_OK,
            sqlite3_prepare_v2(handle, insertion, -1, &statement, nil) == SQLITE_OK
        else { throw failure }
        for row in rows {
            for (position, cell) in zip(Int32(1)..., row) { Self.bind(cell, to: statement, at: position) }
            guard sqlite3_step(statement) == SQLITE_DONE else { throw failure }
            sqlite3_reset(statement)
        }
        sqlite3_exec(handle, "COMMIT", nil, nil, nil)
        restrict()
    }

    private static func bind(_ text: String?, to statement: OpaquePointer?, at position: Int32) {
        sqlite3_bind_text(statement, position, text.flatMap { strdup($0) }, -1) { free($0) }
    }

    private func restrict() {
        sqlite3_busy_timeout(handle, 5000)
        sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, 64 << 20)
        sqlite3_exec(handle, "PRAGMA temp_store = MEMORY", nil, nil, nil)
        sqlite3_progress_handler(handle, 10_000, { _ in Task.isCancelled ? 1 : 0 }, nil)
        sqlite3_set_authorizer(handle, { _, action, name, _, _, _ in Database.authorize(action, name) }, nil)
    }

    deinit { sqlite3_close(handle) }

    package func tableNames() throws -> [String] {
        try run(
            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name"
        )
        .rows.compactMap { $0[0] }
    }

    /// Runs one statement that only reads, with `?` standing for `parameter`.
    package func run(_ sql: String, parameter: String? = nil, maximumRows: Int = .max) throws -> Table {
        let statement = try prepare(sql)
        defer { sqlite3_finalize(statement) }
        if let parameter { Self.bind(parameter, to: statement, at: 1) }
        let indices: Range<Int32> = 0..<sqlite3_column_count(statement)
        var rows: [[String?]] = []
        var status = sqlite3_step(statement)
        while status == SQLITE_ROW, rows.count < maximumRows {
            rows.append(indices.map { Self.cell(of: statement, at: $0) })
            status = sqlite3_step(statement)
        }
        try Task.checkCancellation()
        guard unlockedSince == nil || unlockedSince == Self.modificationDate(of: path) else {
            throw ToolFailure("The database changed while it was being read. Run the query again.")
        }
        guard status == SQLITE_ROW || status == SQLITE_DONE else { throw failure }
        let columns = indices.map { sqlite3_column_name(statement, $0).map { String(cString: $0) } ?? "" }
        return Table(columns: columns, rows: rows, hasMoreRows: status == SQLITE_ROW)
    }

    private func prepare(_ sql: String) throws -> OpaquePointer {
        var statement: OpaquePointer? = nil
        var next: OpaquePointer? = nil
        let (status, isAlone): (Int32, Bool) = sql.withCString { text in
            var rest: UnsafePointer<CChar>?
            let status = sqlite3_prepare_v2(handle, text, -1, &statement, &rest)
            guard status == SQLITE_OK else { return (status, true) }
            return (status, sqlite3_prepare_v2(handle, rest, -1, &next, nil) == SQLITE_OK && next == nil)
        }
        sqlite3_finalize(next)
        guard status == SQLITE_OK else { throw failure }
        guard let statement, isAlone, sqlite3_stmt_readonly(statement) != 0 else {
            sqlite3_finalize(statement)
            throw ToolFailure("The database is read-only. Give one SELECT statement.")
        }
        return statement
    }

    private var failure: ToolFailure {
        let message = String(cString: sqlite3_errmsg(handle))
        return ToolFailure(
            sqlite3_errcode(handle) == SQLITE_AUTH
                ? "The database is read-only. Give one SELECT statement." : "SQLite says: \(message).")
    }

    /// Refuses what a read-only connection would still allow: reaching other files, and changing its own settings.
    private static func authorize(_ action: Int32, _ name: UnsafePointer<CChar>?) -> Int32 {
        switch action {
        case SQLITE_ATTACH, SQLITE_DETACH: SQLITE_DENY
        case SQLITE_PRAGMA:
            allowedPragmas.contains(name.map { String(cString: $0).lowercased() } ?? "") ? SQLITE_OK : SQLITE_DENY
        default: SQLITE_OK
        }
    }

    private static func cell(of statement: OpaquePointer, at index: Int32) -> String? {
        sqlite3_column_type(statement, index) == SQLITE_BLOB
            ? "[\(sqlite3_column_bytes(statement, index)) bytes]"
            : sqlite3_column_text(statement, index).map { String(cString: $0) }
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

extension String {
    /// The text as the name of a table or a column, whatever it holds.
    package var quotedForSQL: String { "\"" + replacing("\"", with: "\"\"") + "\"" }
}
