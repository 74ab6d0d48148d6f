import PluginSQL
import TenonSDK

/// Refuses a result for which text was taken as a number. SQLite would read '1 200 kr' as 1, and put '9' after '10'.
///
/// It runs a copy of the query in which each operand passes through a function. So it sees just the values that are
/// really used, however they got there. The answer never comes from that copy.
final class TextCheck {
    /// What an operand is used for. In the copy it is a blob, which no sheet holds.
    private enum Use: UInt8 {
        case arithmetic = 1
        case order
        case equality

        /// The `->` operator binds tighter than all of these, and calls a function that can be replaced.
        var ofLeft: String { " -> x'0\(rawValue)' " }
        var ofRight: String { " x'0\(rawValue)' -> " }
    }

    private static let numericFunctions: Set<String> = [
        "sum", "avg", "total", "round", "abs", "sqrt", "pow", "power", "floor", "ceil",
    ]
    private static let numericTypes: Set<String> = [
        "int", "integer", "bigint", "real", "float", "double", "numeric", "decimal", "number", "signed", "unsigned",
    ]
    /// After these, a `-` is a sign and a `*` stands for all columns.
    private static let openers: Set<String> = [
        "select", "distinct", "all", "where", "and", "or", "not", "case", "when", "then", "else", "by", "on", "having",
        "between", "is", "like", "limit", "offset",
    ]

    private let database: Database
    private let tables: [SheetTable]
    /// Text that is no number, and was used as one.
    private var offender: String?
    /// A number in a cell of text, which was compared with a real one.
    private var compared: String?

    init(database: Database, tables: [SheetTable]) {
        self.database = database
        self.tables = tables
    }

    func run(_ sql: SQLText, given result: Database.QueryResult) throws {
        let (before, after) = Self.insertions(in: sql.tokens)
        let usesArrow = sql.tokens.contains { $0.text == "->" }
        guard !before.isEmpty || !after.isEmpty, !usesArrow else { return }
        database.define("->", argumentCounts: 2...2) { [weak self] in try self?.pass($0) ?? .null }
        let checked = try? database.result(of: sql.copy { (before[$0] ?? "") + $1.text + (after[$0] ?? "") })
        try Task.checkCancellation()
        if let text = offender ?? (checked?.agrees(with: result) == false ? compared : nil) {
            throw try failure(over: text, in: sql)
        }
    }

    private func pass(_ operands: [Value]) throws -> Value {
        let (marker, value) = operands[0].blob == nil ? (operands[1], operands[0]) : (operands[0], operands[1])
        guard let text = value.text, let use = marker.blob?.first.flatMap(Use.init) else { return value }
        let amount = Amount(Cell(text.utf8), mark: .point)
        if let amount, amount.isPlain || use == .equality, use != .equality || amount.real < 1e15 {
            if use != .arithmetic { compared = compared ?? text }
            return amount.value
        }
        guard use != .equality else { return value }
        offender = text
        throw ToolFailure("not a number")
    }

    /// What goes before and after each token, by its position.
    private static func insertions(in tokens: [SQLText.Token]) -> (before: [Int: String], after: [Int: String]) {
        var (before, after): ([Int: String], [Int: String]) = ([:], [:])
        func word(_ index: Int) -> String { tokens.indices.contains(index) ? tokens[index].word : "" }
        func isNumber(_ index: Int) -> Bool {
            let index = word(index) == "-" ? index + 1 : index
            return tokens.indices.contains(index) && tokens[index].isNumber
        }
        func wrap(_ start: Int, until end: Int) {
            after[start, default: ""] += Use.arithmetic.ofRight + "("
            before[end, default: ""] += ") "
        }
        var brackets: [(start: Int, firstComma: Int?)] = []
        for index in tokens.indices.dropFirst() {
            switch word(index) {
            case "(": brackets.append((index, nil))
            case ",":
                if let last = brackets.indices.last { brackets[last].firstComma = brackets[last].firstComma ?? index }
            case ")":
                guard let (start, comma) = brackets.popLast(), numericFunctions.contains(word(start - 1)),
                    index > start + 1
                else { break }
                wrap(["distinct", "all"].contains(word(start + 1)) ? start + 1 : start, until: comma ?? index)
            case "as":
                guard let start = brackets.last?.start, word(start - 1) == "cast",
                    numericTypes.contains(word(index + 1))
                else { break }
                wrap(start, until: index)
            case "+", "-", "*", "/", "%":
                let previous = tokens[index - 1]
                let endsOperand = previous.name != nil || previous.isNumber || [")", "'"].contains(previous.text.last)
                guard endsOperand, !openers.contains(previous.word) else { break }
                (before[index], after[index]) = (Use.arithmetic.ofLeft, Use.arithmetic.ofRight)
            case "<", ">", "<=", ">=", "=", "==", "!=", "<>":
                let use: Use = ["<", ">", "<=", ">="].contains(word(index)) ? .order : .equality
                if isNumber(index + 1) {
                    before[index] = use.ofLeft
                } else if isNumber(index - 1) {
                    after[index] = use.ofRight
                }
            case "between":
                if isNumber(index + 1) { before[word(index - 1) == "not" ? index - 1 : index] = Use.order.ofLeft }
            default: break
            }
        }
        return (before, after)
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
