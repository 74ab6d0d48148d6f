extension BinaryOperator {
    /// The result for two operands. For `and` and `or`, the caller has found that the left one does not decide.
    func apply(_ left: Value, _ right: Value, budget: Budget) throws(TemplateError) -> Value {
        switch self {
        case .and, .or: right
        case .concatenate: try Self.add.apply(.text(left.printed), .text(right.printed), budget: budget)
        case _ where Self.comparisons.contains(self): .bool(try compare(left, right))
        default: try applyArithmetic(left, right, budget: budget)
        }
    }

    func compare(_ left: Value, _ right: Value) throws(TemplateError) -> Bool {
        switch self {
        case .equal: left == right
        case .notEqual: left != right
        case .less: try left.precedes(right)
        case .lessOrEqual: try !right.precedes(left)
        case .greater: try right.precedes(left)
        case .greaterOrEqual: try !left.precedes(right)
        case .in: try right.contains(left)
        case .notIn: try !right.contains(left)
        default: throw TemplateError("'\(rawValue)' is no comparison")
        }
    }

    private func applyArithmetic(_ left: Value, _ right: Value, budget: Budget) throws(TemplateError) -> Value {
        switch (self, left, right) {
        case (.add, .text(let first), .text(let second)):
            try budget.allocate(first.count + second.count)
            return .text(first + second)
        case (.add, .list(let first), .list(let second)):
            try budget.allocate(.list([left, right]))
            return .list(first + second)
        case (.multiply, .text(let text), .integer(let count)), (.multiply, .integer(let count), .text(let text)):
            let count = text.isEmpty ? 0 : max(count, 0)
            try budget.allocate(text.count, times: count)
            return .text(MarkedText(repeatElement(text.elements, count: count).joined()))
        default: return try applyToNumbers(left, right)
        }
    }

    private func applyToNumbers(_ left: Value, _ right: Value) throws(TemplateError) -> Value {
        guard let first = left.asReal, let second = right.asReal else {
            throw TemplateError("cannot apply '\(rawValue)' to \(left.kind) and \(right.kind)")
        }
        if second == 0, [.divide, .floorDivide, .remainder].contains(self) { throw TemplateError("division by zero") }
        if self != .divide, let first = left.asInteger, let second = right.asInteger {
            guard let result = Int(exactly: applyToIntegers(Int128(first), Int128(second))) else {
                throw TemplateError("a number is too large")
            }
            return .integer(result)
        }
        return switch self {
        case .add: .real(first + second)
        case .subtract: .real(first - second)
        case .multiply: .real(first * second)
        case .floorDivide: .real((first / second).rounded(.down))
        case .remainder: .real(first - second * (first / second).rounded(.down))
        default: .real(first / second)
        }
    }

    private func applyToIntegers(_ left: Int128, _ right: Int128) -> Int128 {
        switch self {
        case .add: left + right
        case .subtract: left - right
        case .multiply: left * right
        case .remainder: (left % right + right) % right
        default: (left - Self.remainder.applyToIntegers(left, right)) / right
        }
    }
}
