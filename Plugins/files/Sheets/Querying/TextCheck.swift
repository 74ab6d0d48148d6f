import PluginSQL
import TenonSDK

/// Refuses a result for which text was taken as a number. SQLite would read '1 200 kr' as 1, and put '9' after '10'.
///
/// It runs a copy of the query in which each operand passes through a function. So it sees just the values that are
/// really used, however they got there. The answer never comes from that copy.
final class TextCheck {
    private let database: Database
    private let tables: [SheetTable]
    /// Whether the query names a column of text in which a point separates thousands.
    private var hasDecimalCommas: Bool = false
    /// Text that is no number, and was used as one.
    private var offender: String?
    /// A number in a cell of text, which was compared with a real one.
    private var compared: String?

    init(database: Database, tables: [SheetTable]) {
        self.database = database
        self.tables = tables
    }

    func run(_ sql: SQLText, given result: Database.QueryResult) throws {
        let columns = tables.flatMap(\.sheet.columns)
        let names = Dictionary(grouping: columns) { $0.name.lowercased() }
        let numeric = names.filter { $1.allSatisfy { $0.numbers != nil } }.keys
        guard let copy = MarkedQuery(sql, numericColumns: Set(numeric)).text else { return }
        hasDecimalCommas = columns.contains {
            if case .numericText(.comma) = $0.kind { sql.mentions($0.name) } else { false }
        }
        database.define(MarkedQuery.function, argumentCounts: 2...2) { [weak self] in try self?.pass($0) ?? .null }
        let checked = try? database.result(of: copy)
        try Task.checkCancellation()
        if let text = offender ?? (checked?.agrees(with: result) == false ? compared : nil) {
            throw try failure(over: text, in: sql)
        }
    }

    private func pass(_ operands: [Value]) throws -> Value {
        let (marker, value) = operands[0].blob == nil ? (operands[1], operands[0]) : (operands[0], operands[1])
        guard let text = value.text, let use = marker.blob?.first.flatMap(MarkedQuery.Use.init) else { return value }
        let amount = hasDecimalCommas && text.contains(".") ? nil : Amount(Cell(text.utf8), mark: .point)
        if let amount, amount.isPlain || use == .equality, use != .equality || amount.real < 1e15 {
            if use != .arithmetic { compared = compared ?? text }
            return amount.value
        }
        guard use != .equality else { return value }
        offender = text
        throw ToolFailure("not a number")
    }

    private func failure(over text: String, in sql: SQLText) throws -> ToolFailure {
        let cell = Value.text(text).literal
        if text.starts(with: /\d{4}-\d\d-\d\d/) {
            return ToolFailure(
                "\(cell) is a date, not a number. Compare a date d as in d >= '2024-01-01', and count days with julianday(b) - julianday(a)."
            )
        }
        for table in tables {
            for column in table.sheet.columns where column.numbers == nil && sql.mentions(column.name) {
                let search = "SELECT _rowid_ FROM \(table.name.asSQLName) WHERE \(column.name.asSQLName) = ? LIMIT 1"
                guard let rowID = try database.rows(search, .text(text)).first?[0].integer else { continue }
                let cause =
                    column.objection
                    ?? "\(table.sheet.grid.place(of: table.sheet.rows.lowerBound + rowID - 1)) has \(cell)"
                let remedy =
                    column.objection == nil
                    ? "To count rows, use count(*)."
                    : "To use the cells that are numbers and skip the rest, write \(column.conversion) in its place."
                return ToolFailure("\(column.name) is text, not numbers: \(cause). \(remedy)")
            }
        }
        return ToolFailure(
            "The query uses the text \(cell) as a number. Compare it with text in quotes, or put number() around it.")
    }
}
