import CSQLite

/// A compiled statement, which can be run again with other values.
package final class Statement {
    /// Has SQLite copy what it is given.
    static var copying: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }

    private let database: Database
    private let handle: OpaquePointer?
    /// Whether the text held just this statement, and that changes nothing.
    let isLoneQuery: Bool

    init(_ sql: String, in database: Database) throws {
        var (first, second): (OpaquePointer?, OpaquePointer?) = (nil, nil)
        let isAlone = try sql.withCString { text in
            var rest: UnsafePointer<CChar>?
            guard sqlite3_prepare_v2(database.handle, text, -1, &first, &rest) == SQLITE_OK else {
                throw database.failure
            }
            return sqlite3_prepare_v2(database.handle, rest, -1, &second, nil) == SQLITE_OK && second == nil
        }
        sqlite3_finalize(second)
        self.database = database
        handle = first
        isLoneQuery = isAlone && first != nil && sqlite3_stmt_readonly(first) != 0 && !sql.utf8.contains(0)
    }

    deinit { sqlite3_finalize(handle) }

    package var columnNames: [String] {
        (0..<sqlite3_column_count(handle)).map { sqlite3_column_name(handle, $0).map { String(cString: $0) } ?? "" }
    }

    /// Sets the value of a `?`, counted from 0.
    package func bind(_ value: Value, at index: Int) {
        let position = Int32(index + 1)
        switch value {
        case .null: sqlite3_bind_null(handle, position)
        case .integer(let number): sqlite3_bind_int64(handle, position, Int64(number))
        case .real(let number): sqlite3_bind_double(handle, position, number)
        case .text(let text): sqlite3_bind_text(handle, position, text, Int32(clamping: text.utf8.count), Self.copying)
        case .blob(let bytes): sqlite3_bind_blob(handle, position, bytes, Int32(clamping: bytes.count), Self.copying)
        }
    }

    /// Sets a `?` to text without making a string of it. No bytes are NULL.
    package func bind(utf8 text: ArraySlice<UInt8>, at index: Int) {
        text.withUnsafeBytes { text in
            let start = text.isEmpty ? nil : text.baseAddress?.assumingMemoryBound(to: CChar.self)
            _ = sqlite3_bind_text(handle, Int32(index + 1), start, Int32(clamping: text.count), Self.copying)
        }
    }

    /// Goes to the next row. If there is none, it returns false and the statement is ready to be run again.
    package func step() throws -> Bool {
        let status = sqlite3_step(handle)
        guard status != SQLITE_ROW else { return true }
        defer { reset() }
        guard status == SQLITE_DONE else { throw database.failure }
        return false
    }

    /// Gives up the remaining rows.
    package func reset() { sqlite3_reset(handle) }

    /// A value of the current row, counted from 0.
    package subscript(column: Int) -> Value { Value(sqlite3_column_value(handle, Int32(column))) }

    /// Runs the statement to its end. Without values, it takes those that were bound.
    package func run(_ values: Value...) throws { _ = try rows(values) }

    /// Runs the statement, and gives at most `limit` rows.
    package func rows(_ values: [Value] = [], limit: Int = .max) throws -> [[Value]] {
        for (index, value) in values.enumerated() { bind(value, at: index) }
        var rows: [[Value]] = []
        while rows.count < limit, try step() { rows.append((0..<Int(sqlite3_column_count(handle))).map { self[$0] }) }
        if rows.count == limit { reset() }
        return rows
    }
}
