import TenonSDK

/// Runs a model's SQL, exactly as it is written, and changes nothing.
extension Database {
    /// What a query gave.
    package struct QueryResult {
        static let maximumRows: Int = 50

        let columns: [String]
        package let rows: [[Value]]
        package let hasMoreRows: Bool

        /// The rows, a line each, under the names of the columns.
        package var lines: [String] {
            guard !rows.isEmpty else { return ["No rows."] }
            let cut = "[Cut after \(Self.maximumRows) rows. Narrow the query, or use COUNT or OFFSET.]"
            return ([columns.map(Value.text)] + rows).map(\.line) + (hasMoreRows ? [cut] : [])
        }

        /// The only row, if there is just one.
        package var loneRow: String? { rows.count == 1 ? rows[0].line : nil }

        /// Whether the values are the same, whatever their order and whether or not a number is stored as whole.
        package func agrees(with other: QueryResult) -> Bool {
            func lines(of result: QueryResult) -> [String] {
                result.rows.map { $0.map { $0.real.map(Value.real) ?? $0 }.line }.sorted()
            }
            return lines(of: self) == lines(of: other)
        }
    }

    /// Throws unless this is one query, all of whose names exist.
    package func check(_ sql: SQLText) throws {
        try restricted {
            guard try prepare(sql.source).isLoneQuery else { throw Self.refusal }
            // SQLite takes an unknown name in double quotes for a string. Turning that off would break views that rely on it.
            _ = try prepare(
                sql.copy { $1.content(between: "\"").map { "`\($0.replacing("`", with: "``"))`" } ?? $1.text })
        }
    }

    package func result(of sql: String) throws -> QueryResult {
        try restricted {
            let statement = try prepare(sql)
            guard statement.isLoneQuery else { throw Self.refusal }
            let rows = try statement.rows(limit: QueryResult.maximumRows + 1)
            return QueryResult(
                columns: statement.columnNames, rows: Array(rows.prefix(QueryResult.maximumRows)),
                hasMoreRows: rows.count > QueryResult.maximumRows)
        }
    }

    package func tableNames() throws -> [String] {
        try rows(
            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name"
        ).compactMap { $0[0].text }
    }
}

extension [Value] {
    /// The values as a row of a result.
    package var line: String { map { $0.shown() }.joined(separator: " | ") }
}
