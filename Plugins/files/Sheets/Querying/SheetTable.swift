import PluginSQL

/// A sheet that has been loaded, and what the model is told of it.
struct SheetTable {
    /// How many different values of a column are searched for two that look alike.
    private static let mostCompared: Int = 2_000
    private static let mostRowIDsShown: Int = 50

    let name: String
    let sheet: Sheet
    let database: Database

    func card() throws -> String {
        let units = sheet.columns.reduce(into: [:]) { $0[$1.name] = $1.unit }
        let objections = sheet.columns.filter(\.hasStrayText).compactMap { column in
            column.objection.map { "[\(column.name) is text, as \($0). For its numbers, use \(column.conversion).]" }
        }
        let doubts = sheet.doubtfulRows()
        let totals = doubts.isEmpty ? [] : ["[\(description(ofDoubtful: doubts)).]"]
        let card = try Card(of: name, in: database, units: units)?.text ?? ""
        return ([card] + sheet.notes + sheet.columns.flatMap(\.notes) + objections + totals).joined(separator: "\n")
    }

    /// How the sheet, and the columns that a query may use, were read.
    func notes(for sql: SQLText) throws -> [String] {
        let takesAll = zip(sql.tokens, sql.tokens.dropFirst()).contains {
            ["select", "distinct", ",", "."].contains($0.word) && $1.text == "*"
        }
        let sorts = ["order", "max", "min"].contains(where: sql.mentions) && !sql.mentions("number")
        let conditions = sql.tokens.drop { !["where", "on", "using", "group", "distinct"].contains($0.word) }
        var notes = sheet.notes
        for column in sheet.columns where takesAll || sql.mentions(column.name) {
            notes += column.notes + (column.unit.map { ["[\(column.name) is in \($0).]"] } ?? [])
            if let objection = column.objection, sorts, sql.mentions(column.name) {
                notes.append("[\(column.name) is text, as \(objection). Its numbers sort by value, after other text.]")
            }
            if case .text = column.kind,
                conditions.contains(where: { $0.name?.lowercased() == column.name.lowercased() })
            {
                notes += try lookalikes(in: column)
            }
        }
        return notes
    }

    func rowIDs(of rows: some Sequence<Int>) -> String {
        rows.map { String($0 - sheet.rows.lowerBound + 1) }.joined(separator: ", ")
    }

    func description(ofDoubtful rows: [Int]) -> String {
        let first = sheet.grid.line(at: rows[0]).prefix(80)
        let ids = rowIDs(of: rows.prefix(Self.mostRowIDsShown)) + (rows.count > Self.mostRowIDsShown ? ", …" : "")
        return rows.count == 1
            ? "The row '\(first)' may be a total or a remark. To leave it out, use WHERE rowid != \(ids)"
            : "\(rows.count) rows such as '\(first)' may be totals or remarks. To leave them out, use WHERE rowid NOT IN (\(ids))"
    }

    /// Two values may be one word typed in two ways, or two codes.
    private func lookalikes(in column: Column) throws -> [String] {
        var seen: [String: Value] = [:]
        for row in try database.rows(
            "SELECT DISTINCT \(column.name.asSQLName) FROM \(name.asSQLName) LIMIT \(Self.mostCompared)")
        {
            guard let text = row[0].text else { continue }
            let key = Cell(text.utf8).narrowed.text.lowercased()
            if let other = seen.updateValue(row[0], forKey: key.hasSuffix(".") ? String(key.dropLast()) : key) {
                return ["[\(column.name) has both \(other.literal) and \(row[0].literal), which count as different.]"]
            }
        }
        return []
    }
}
