import PluginSQL
import TenonSDK

/// The folder's sheets as one database in memory. A sheet is loaded when a query names it.
final class SheetDatabase {
    private let database: Database
    private let catalog: SheetCatalog
    private var tables: [SheetTable] = []
    private var notes: [String] = []

    init(file: SheetFile, root: Root? = nil, encoding: String? = nil) throws {
        catalog = SheetCatalog(file: file, root: root, encoding: encoding)
        database = try Database()
        database.defineSheetFunctions()
    }

    @discardableResult
    func load(_ sheet: Sheet, as name: String) throws -> SheetTable {
        try sheet.load(into: database, as: name)
        let table = SheetTable(name: name, sheet: sheet, database: database)
        tables.append(table)
        return table
    }

    /// The result of a query, and then what bears on it. A database answers only once.
    func answer(_ sql: SQLText) throws -> String {
        do {
            try loadTables(for: sql)
            let result = try database.result(of: sql.source)
            let remarks = try database.notes(on: result, of: sql)
            try withExtendedLifetime(TextCheck(database: database, tables: tables)) { try $0.run(sql, given: result) }
            let readings = try tables.flatMap { try $0.notes(for: sql) }
            let notes = try remarks + totalsNote(on: result, of: sql) + notes + readings
            var seen: Set<String> = []
            return (result.lines + notes.filter { seen.insert($0).inserted }).joined(separator: "\n")
        } catch let error as SQLiteError {
            throw try error.explained(for: sql) { try description(withOtherFiles: error.missingTable != nil) }
        }
    }

    /// The cards of the tables that are in use, and the names of the others.
    private func description(withOtherFiles: Bool) throws -> String {
        if tables.isEmpty { try loadTable(named: "csv") }
        let names = withOtherFiles ? try catalog.tableNames() : catalog.ownTableNames
        let list = "Tables: " + names.prefix(30).joined(separator: ", ") + (names.count > 30 ? " and more" : "")
        return try (tables.map { try $0.card() } + notes + (names.count > 1 ? [list] : [])).joined(separator: "\n")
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
