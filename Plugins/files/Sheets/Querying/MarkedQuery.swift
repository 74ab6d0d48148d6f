import PluginSQL

/// A copy of a query in which each operand that should be a number, and may be text, passes through a function.
///
/// That function is the `->` operator. It binds tighter than arithmetic, so `a + b` becomes `a -> mark + mark -> b`, and
/// SQLite itself finds where the operands start and end.
struct MarkedQuery {
    /// What an operand is used for. Its mark is a blob of that byte, and no sheet holds a blob.
    enum Use: UInt8 {
        case arithmetic = 1
        case order
        case equality

        fileprivate var ofLeft: String { " \(function) x'0\(rawValue)' " }
        fileprivate var ofRight: String { " x'0\(rawValue)' \(function) " }
    }

    static let function: String = "->"

    private static let numericFunctions: Set<String> = [
        "sum", "avg", "total", "round", "abs", "sqrt", "pow", "power", "floor", "ceil",
    ]
    private static let numericTypes: Set<String> = [
        "int", "integer", "bigint", "real", "float", "double", "numeric", "decimal", "number", "signed", "unsigned",
    ]
    private static let operators: Set<String> = ["+", "-", "*", "/", "%"]
    /// After these, a `-` is a sign and a `*` stands for all columns.
    private static let openers: Set<String> = [
        "select", "distinct", "all", "where", "and", "or", "not", "case", "when", "then", "else", "by", "on", "having",
        "between", "is", "like", "limit", "offset",
    ]

    private let sql: SQLText
    private let numericColumns: Set<String>
    /// What goes before and after each token, by its position.
    private var before: [Int: String] = [:]
    private var after: [Int: String] = [:]

    /// `numericColumns` are in lower case.
    init(_ sql: SQLText, numericColumns: Set<String>) {
        self.sql = sql
        let aliases = zip(sql.tokens, sql.tokens.dropFirst()).filter { $0.0.word == "as" }
        self.numericColumns = numericColumns.subtracting(aliases.compactMap { $1.name?.lowercased() })
        markArguments()
        markOperands()
    }

    /// Nil if there is nothing to check, or if the query needs the operator for JSON.
    var text: String? {
        guard !before.isEmpty || !after.isEmpty, !sql.tokens.contains(where: { $0.text == Self.function }) else {
            return nil
        }
        return sql.copy { (before[$0] ?? "") + $1.text + (after[$0] ?? "") }
    }

    /// Marks the first argument of a function of numbers, and what is cast to a number.
    private mutating func markArguments() {
        var brackets: [(start: Int, firstComma: Int?)] = []
        for index in sql.tokens.indices {
            switch word(index) {
            case "(": brackets.append((index, nil))
            case ",": if let (start, comma) = brackets.popLast() { brackets.append((start, comma ?? index)) }
            case ")":
                guard let (start, comma) = brackets.popLast(), Self.numericFunctions.contains(word(start - 1)) else {
                    break
                }
                mark(between: ["distinct", "all"].contains(word(start + 1)) ? start + 1 : start, and: comma ?? index)
            case "as" where Self.numericTypes.contains(word(index + 1)):
                if let start = brackets.last?.start, word(start - 1) == "cast" { mark(between: start, and: index) }
            default: break
            }
        }
    }

    private mutating func mark(between start: Int, and end: Int) {
        let isSafe = (start + 1..<end).allSatisfy { index in
            isNumeric(index) || ["(", ")"].contains(word(index)) || Self.operators.contains(word(index))
        }
        guard !isSafe else { return }
        after[start] = Use.arithmetic.ofRight + "("
        before[end] = ") "
    }

    /// Marks both sides of arithmetic, and what is compared with a number.
    private mutating func markOperands() {
        for (index, previous) in zip(sql.tokens.indices.dropFirst(), sql.tokens) {
            var (left, right): (Use?, Use?)
            switch word(index) {
            case let word where Self.operators.contains(word):
                let endsOperand = previous.name != nil || previous.isNumber || [")", "'"].contains(previous.text.last)
                if endsOperand, !Self.openers.contains(previous.word) { (left, right) = (.arithmetic, .arithmetic) }
            case "<", ">", "<=", ">=":
                if isLiteral(index + 1) || isNumeric(word(index + 2) == "." ? index + 3 : index + 1) {
                    left = .order
                } else if isNumeric(index - 1) {
                    right = .order
                }
            // Columns that are compared for equality stay unmarked, so that a join keeps its index.
            case "=", "==", "!=", "<>":
                if isLiteral(index + 1) { left = .equality } else if isLiteral(index - 1) { right = .equality }
            case "not" where word(index + 1) == "in": left = isLiteral(index + 3) ? .equality : nil
            case "in" where previous.word != "not": left = isLiteral(index + 2) ? .equality : nil
            case "not" where word(index + 1) == "between": left = isLiteral(index + 2) ? .order : nil
            // A window's frame has a BETWEEN too.
            case "between" where previous.word != "not" && !["preceding", "following"].contains(word(index + 2)):
                left = isLiteral(index + 1) ? .order : nil
            default: break
            }
            if let left, !isNumeric(index - 1) { before[index] = left.ofLeft }
            if let right, !isNumeric(index + 1) { after[index] = right.ofRight }
        }
    }

    private func word(_ index: Int) -> String { sql.tokens.indices.contains(index) ? sql.tokens[index].word : "" }

    /// Whether a number, perhaps with a sign, is written here.
    private func isLiteral(_ index: Int) -> Bool {
        sql.tokens.dropFirst(word(index) == "-" ? index + 1 : index).first?.isNumber == true
    }

    /// Whether a token is a number, a column of numbers, or a function that gives one.
    private func isNumeric(_ index: Int) -> Bool {
        guard let token = sql.tokens.dropFirst(index).first else { return false }
        if word(index + 1) == "(" { return Self.numericFunctions.contains(token.word) || token.word == "count" }
        return token.isNumber || (word(index + 1) != "." && numericColumns.contains(token.name?.lowercased() ?? ""))
    }
}
