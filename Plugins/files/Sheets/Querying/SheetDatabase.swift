import PluginSQL
import TenonSDK

/// The folder's sheets as one database in memory. A sheet is loaded when a query names it.
final class SheetDatabase {
    /// A sheet that has been loaded.
    struct Table {
        let name: String
        let sheet: Sheet
        let database: Database

        func card() throws -> String {
            let units = sheet.columns.reduce(into: [:]) { $0[$1.name] = $1.unit }
            let objections = sheet.columns.filter(\.hasStrayText).compactMap { column in
                column.objection.map {
                    "[\(column.name) is text, as \($0). For its numbers, use \(column.conversion).]"
                }
            }
            let doubts = sheet.doubtfulRows()
            let totals = doubts.isEmpty ? [] : ["[\(description(ofDoubtful: doubts)).]"]
            let card = try Card(of: name, in: database, units: units)?.text ?? ""
            return ([card] + sheet.notes + sheet.columns.flatMap(\.notes) + objections + totals).joined(separator: "\n")
        }

        func rowIDs(of rows: [Int]) -> String {
            rows.map { String($0 - sheet.rows.lowerBound + 1) }.joined(separator: ", ")
        }

        func description(ofDoubtful rows: [Int]) -> String {
            let first = sheet.grid.line(at: rows[0]).prefix(80)
            let subject =
                rows.count == 1
                ? "The row '\(first)' may be a total or a remark"
                : "\(rows.count) rows such as '\(first)' may be totals or remarks"
            let test =
                rows.count == 1
                ? "!= \(rowIDs(of: rows))"
                : "NOT IN (\(rowIDs(of: Array(rows.prefix(50))))\(rows.count > 50 ? ", …" : ""))"
            return "\(subject). To leave \(rows.count == 1 ? "it" : "them") out, use WHERE rowid \(test)"
        }
    }

    private let database: Database
    private let catalog: SheetCatalog
    private var tables: [Table] = []
    private var notes: [String] = []

    init(file: SheetFile, root: Root? = nil, encoding: String? = nil) throws {
        catalog = SheetCatalog(file: file, root: root, encoding: encoding)
        database = try Database()
        database.defineSheetFunctions()
    }

    @discardableResult
    func load(_ sheet: Sheet, as name: String) throws -> Table {
        try sheet.load(into: database, as: name)
        let table = Table(name: name, sheet: sheet, database: database)
        tables.append(table)
        return table
    }

    /// The result of a query, and then what bears on it. A database answers only once.
    func answer(_ sql: SQLText) throws -> String {
        do {
            try loadTables(for: sql)
            let result = try database.result(of: sql.source)
            let remarks = try database.notes(on: result, of: sql)
            try TextCheck(database: database, tables: tables).run(sql, given: result)
            let notes = try remarks + totalsNote(on: result, of: sql) + notes + readingNotes(for: sql)
            var seen: Set<String> = []
            return (result.lines + notes.filter { seen.insert($0).inserted }).joined(separator: "\n")
        } catch let error as SQLiteError {
            throw try error.explained(for: sql) {
                if tables.isEmpty { try loadTable(named: "csv") }
                let others = error.missingTable == nil ? catalog.ownTableNames : try catalog.tableNames()
                let more =
                    others.count < 2
                    ? []
                    : ["Tables: \(others.prefix(30).joined(separator: ", "))\(others.count > 30 ? " and more" : "")"]
                return try (tables.map { try $0.card() } + notes + more).joined(separator: "\n")
            }
        }
    }

    /// SQLite itself says which names are tables, one error at a time.
    private func loadTables(for sql: SQLText) throws {
        while true {
            do {
                try database.check(sql)
                guard tables.isEmpty else { return }
                // The query may ask for the schema.
                try loadTable(named: "csv")
            } catch let error as SQLiteError {
                // In main.orders, and in orders.csv without quotes, the first part names a schema.
                guard let name = error.missingTable, sql.mentions(name), !tables.contains(where: { $0.name == name }),
                    try loadTable(named: name)
                else { throw error }
            }
        }
    }

    @discardableResult
    private func loadTable(named name: String) throws -> Bool {
        guard let found = try catalog.sheet(named: name) else { return false }
        try load(found.sheet, as: name)
        notes += found.notes
        return true
    }

    /// How the sheets, and the columns that the query may use, were read.
    private func readingNotes(for sql: SQLText) -> [String] {
        let takesAll = zip(sql.tokens, sql.tokens.dropFirst()).contains {
            ["select", "distinct", ",", "."].contains($0.word) && $1.text == "*"
        }
        let orders = ["order", "max", "min"].contains(where: sql.mentions)
        return tables.flatMap { table in
            table.sheet.notes
                + table.sheet.columns.flatMap { column in
                    let isNamed = sql.mentions(column.name)
                    let unit = column.unit.map { ["[\(column.name) is in \($0).]"] } ?? []
                    let objection =
                        column.objection.map {
                            ["[\(column.name) is text, as \($0). Its numbers sort by value, after other text.]"]
                        } ?? []
                    return (isNamed || takesAll ? column.notes + unit : [])
                        + (isNamed && orders && !sql.mentions("number") ? objection : [])
                }
        }
    }

    /// Says so if the result would be another without the rows that look like totals. This deletes those.
    private func totalsNote(on result: Database.QueryResult, of sql: SQLText) throws -> [String] {
        let doubts = tables.map { ($0, $0.sheet.doubtfulRows()) }.filter { !$1.isEmpty }
        guard !doubts.isEmpty else { return [] }
        for (table, rows) in doubts {
            try database.execute("DELETE FROM \(table.name.asSQLName) WHERE _rowid_ IN (\(table.rowIDs(of: rows)))")
        }
        guard let other = try? database.result(of: sql.source), !other.agrees(with: result) else { return [] }
        let outcome = other.loneRow.map { ". The result is then \($0)" } ?? ""
        return doubts.map { "[\($0.description(ofDoubtful: $1))\(outcome)]" }
    }
}
