/// What a model should know about a result before it relies on it.
extension Database {
    private static let maximumSpellings: Int = 10

    package func notes(on result: QueryResult, of sql: SQLText) throws -> [String] {
        let isEmpty = result.rows.joined().allSatisfy { $0 == .null || $0.real == 0 }
        let notes =
            try (isEmpty ? spellings(for: sql) : []) + lostRemainder(in: result, of: sql) + rowOfExtreme(in: sql)
        try Task.checkCancellation()
        return notes
    }

    /// Says so if the result would be another with exact divisions.
    private func lostRemainder(in given: QueryResult, of sql: SQLText) -> [String] {
        guard sql.tokens.contains(where: { $0.text == "/" }), !sql.mentions("random"),
            let exact = try? result(of: sql.copy { $1.text == "/" ? "* 1.0 /" : $1.text }), !exact.agrees(with: given)
        else { return [] }
        let outcome = exact.loneRow.map { "With * 1.0 / in place of /, the result is \($0)" }
        return ["[Dividing whole numbers dropped a remainder. \(outcome ?? "To keep it, write * 1.0 / in place of /")]"]
    }

    /// The row that a lone `max` or `min` is from, since the question is usually which one it is.
    private func rowOfExtreme(in sql: SQLText) -> [String] {
        let text = sql.source
        guard ["max", "min"].contains(sql.tokens.dropFirst().first?.word),
            let head = text.prefixMatch(of: /(?i)\s*select\s+(?:max|min)\([^(),']+\)(?:\s+as\s+\w+)?(?=\s+from\b)/),
            let wider = try? result(of: "\(head.0), *\(text[head.range.upperBound...])"), wider.rows.count == 1,
            wider.rows[0][0] != .null
        else { return [] }
        let cells = zip(wider.columns, wider.rows[0]).dropFirst().map { "\($0) = \($1.shown())" }
        return ["[A row with that value: \(cells.joined(separator: ", "))]"]
    }

    /// Values of each column of text that a query filters on, since one that is spelled otherwise matches nothing.
    private func spellings(for sql: SQLText) throws -> [String] {
        let condition = sql.tokens.drop { $0.word != "where" }
        let names = Set(condition.compactMap { $0.name?.lowercased() })
        let sought = condition.compactMap(\.string).filter { !$0.isEmpty }.prefix(10).map(Value.text)
        return try tableNames().filter(sql.mentions).flatMap { table in
            try columns(of: table).filter { names.contains($0.name.lowercased()) }.compactMap { column in
                let name = column.name.asSQLName
                func values(where test: String, _ values: [Value] = []) throws -> [Value] {
                    try prepare(
                        "SELECT DISTINCT \(name) FROM \(table.asSQLName) WHERE typeof(\(name)) = 'text' AND (\(test))"
                    )
                    .rows(values, limit: Self.maximumSpellings + 1).map { $0[0] }
                }
                let all = try values(where: "1")
                let likeness = (["0"] + sought.map { _ in "\(name) LIKE '%' || ? || '%'" }).joined(separator: " OR ")
                let alike = all.count > Self.maximumSpellings ? try values(where: likeness, sought) : []
                let shown = (alike.isEmpty ? all : alike).prefix(Self.maximumSpellings).map(\.literal)
                let more = all.count > Self.maximumSpellings ? " and more" : ""
                return shown.isEmpty ? nil : "[\(table).\(column.name) holds \(shown.joined(separator: ", "))\(more)]"
            }
        }
    }
}
