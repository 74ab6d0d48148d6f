import TenonSDK

/// Results and errors, worded so that a model can put a wrong query right.
extension Database {
    private static let maximumRows: Int = 50
    private static let maximumCell: Int = 500
    private static let maximumSamples: Int = 10

    /// The rows of a query, a line each, under the names of the columns.
    package func answer(_ sql: String) throws -> String {
        let table: Table
        do {
            table = try run(sql, maximumRows: Self.maximumRows)
        } catch let failure as ToolFailure
            where ["no such", "ambiguous", "syntax", "incomplete"].contains(where: failure.message.contains)
        {
            throw ToolFailure(
                "\(failure.message) Use only these tables and columns:\n\(try overview())\(try workingQuery())")
        }
        var lines = ([table.columns] + table.rows).map { $0.map(Self.shown).joined(separator: " | ") }
        if table.rows.isEmpty { lines = ["No rows."] }
        if table.hasMoreRows {
            lines.append("[Cut after \(Self.maximumRows) rows. Narrow the query, or use COUNT or OFFSET.]")
        }
        if table.rows.joined().allSatisfy({ $0 == nil || $0 == "0" }) { lines += try spellings(for: sql) }
        return (lines + rowOfExtreme(in: sql)).joined(separator: "\n")
    }

    /// A line for each table, as in `tides(port, time)`.
    package func overview() throws -> String {
        try tableNames().map { "\($0)(\(columns(of: $0).joined(separator: ", ")))" }.joined(separator: "\n")
    }

    /// A broken view has no columns to show, and must not hide the other tables.
    private func columns(of table: String) -> [String] {
        let columns = try? run("SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 1", parameter: table)
        return (columns?.rows ?? []).compactMap { $0[0] }
    }

    /// A model copies an example, so there is none where it could be on the wrong table.
    private func workingQuery() throws -> String {
        let names = try tableNames()
        return names.count == 1 ? "\nWrite a short query, as in: SELECT * FROM \(names[0].quotedForSQL)" : ""
    }

    /// The row that a lone `max` or `min` is from, since the question is usually which one it is.
    private func rowOfExtreme(in sql: String) -> [String] {
        guard let head = sql.prefixMatch(of: /(?i)\s*select\s+(?:max|min)\([^()]+\)(?:\s+as\s+\w+)?(?=\s+from\b)/),
            let table = try? run("\(head.0), *\(sql[head.range.upperBound...])", maximumRows: 2), table.rows.count == 1,
            table.rows[0][0] != nil
        else { return [] }
        let cells = zip(table.columns, table.rows[0]).dropFirst().map { "\($0) = \(Self.shown($1))" }
        return ["[A row with that value: \(cells.joined(separator: ", "))]"]
    }

    private static func words(of sql: String) -> [String] {
        sql.lowercased().split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init)
    }

    /// Some values of each column of text that a query filters on, since a value spelled otherwise matches nothing.
    private func spellings(for sql: String) throws -> [String] {
        let words = Self.words(of: sql)
        let condition = words.drop { $0 != "where" }
        return try tableNames().filter { words.contains($0.lowercased()) }.flatMap { table in
            try columns(of: table).filter { condition.contains($0.lowercased()) }.compactMap { column in
                let name = column.quotedForSQL
                let found = try run(
                    "SELECT DISTINCT quote(substr(\(name), 1, 40)) FROM \(table.quotedForSQL) WHERE typeof(\(name)) = 'text'",
                    maximumRows: Self.maximumSamples)
                let values = found.rows.map { Self.shown($0[0]) }.joined(separator: ", ")
                return values.isEmpty
                    ? nil : "[\(table).\(column) holds \(values)\(found.hasMoreRows ? " and more" : "")]"
            }
        }
    }

    /// A cell on one line, so that a row is a line.
    private static func shown(_ cell: String?) -> String {
        guard let cell else { return "NULL" }
        let start = cell.prefix(maximumCell)
        return start.map { $0.isNewline ? #"\n"# : $0 == "|" ? #"\|"# : String($0) }.joined()
            + (start.endIndex < cell.endIndex ? "[cut]" : "")
    }
}
