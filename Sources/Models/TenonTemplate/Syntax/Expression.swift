/// A computation inside a tag.
indirect enum Expression: Sendable {
    case literal(Value)
    case variable(String)
    case list([Expression])
    case mapping([(key: Expression, value: Expression)])
    case item(of: Expression, key: Expression)
    case slice(of: Expression, start: Expression?, stop: Expression?, step: Expression?)
    case call(String, [Argument])
    case method(of: Expression, String, [Argument])
    case filter(of: Expression, String, [Argument])
    case test(of: Expression, String, [Argument])
    case not(Expression)
    /// Operators of one precedence, applied from the left. Kept flat, since templates join long chains of strings.
    case chain(Expression, [(BinaryOperator, Expression)])
    case conditional(Expression, then: Expression, otherwise: Expression?)
    /// The text that statements print, as in a block `set`.
    case capture([Statement])

    struct Argument {
        let label: String?
        let value: Expression
    }
}

enum BinaryOperator: String, Sendable {
    case or
    case and
    case equal = "=="
    case notEqual = "!="
    case less = "<"
    case lessOrEqual = "<="
    case greater = ">"
    case greaterOrEqual = ">="
    case `in`
    case notIn = "not in"
    case add = "+"
    case subtract = "-"
    case concatenate = "~"
    case multiply = "*"
    case divide = "/"
    case floorDivide = "//"
    case remainder = "%"

    /// The operators from the loosest to the tightest binding.
    static let levels: [[BinaryOperator]] = [
        [.or], [.and], comparisons, [.add, .subtract], [.concatenate], [.multiply, .divide, .floorDivide, .remainder],
    ]
    static let comparisons: [BinaryOperator] = [
        .equal, .notEqual, .less, .lessOrEqual, .greater, .greaterOrEqual, .in, .notIn,
    ]
}
