extension Interpreter {
    func evaluate(_ expression: Expression) throws(TemplateError) -> Value {
        try budget.enter()
        defer { budget.leave() }
        switch expression {
        case .literal(let value): return value
        case .variable(let name): return variable(name)
        case .list(let items): return try paid(.list(items.map(evaluate)))
        case .mapping(let members):
            let members = try members.map { (member) throws(TemplateError) in
                (try evaluate(member.key), try evaluate(member.value))
            }
            return try paid(.mapping(members))
        case .item(let base, let key): return try item(evaluate(key), of: evaluate(base))
        case .slice(let base, let start, let stop, let step):
            return try paid(evaluate(base).slice(start: bound(start), stop: bound(stop), step: bound(step) ?? 1))
        case .call(let name, let arguments): return try call(name, evaluate(arguments))
        case .method(let base, let name, let arguments):
            return try paid(method(name, of: evaluate(base), evaluate(arguments)))
        case .filter(let base, let name, let arguments):
            return try paid(filter(name, evaluate(base), evaluate(arguments)))
        case .test(let base, let name, let arguments):
            return .bool(try evaluate(base).passes(name, evaluate(arguments)))
        case .not(let operand): return .bool(try !evaluate(operand).isTruthy)
        case .chain(let first, let links): return try evaluateChain(first, links)
        case .conditional(let condition, let then, let otherwise):
            return try evaluate(evaluate(condition).isTruthy ? then : otherwise ?? .literal(.undefined))
        case .capture(let body): return .text(try render(body))
        }
    }

    /// What a loop over `value` visits.
    func elements(of value: Value) throws(TemplateError) -> [Value] {
        switch value {
        case .undefined: return []
        case .list(let items): return items
        case .mapping(let members): return members.map(\.key)
        case .text(let text):
            try budget.allocate(text.count, times: 2 * Budget.elementCost)
            return text.elements.map { .text(MarkedText([$0])) }
        default: throw TemplateError("cannot loop over \(value.kind)")
        }
    }

    func item(_ key: Value, of base: Value) throws(TemplateError) -> Value {
        switch (base, key) {
        case (.undefined, _):
            throw TemplateError("cannot read '\(key.printed.string.prefix(40))' of an undefined value")
        case (.mapping, _): return base.member(key) ?? .undefined
        case (.namespace(let id), .text(let name)): return namespaces.dropFirst(id).first?[name.string] ?? .undefined
        case (.list(let items), .integer(let index)): return items.element(at: index) ?? .undefined
        case (.text(let text), .integer(let index)):
            return text.elements.element(at: index).map { .text(MarkedText([$0])) } ?? .undefined
        default: return .undefined
        }
    }

    private func evaluateChain(
        _ first: Expression, _ links: [(BinaryOperator, Expression)]
    ) throws(TemplateError) -> Value {
        var left = try evaluate(first)
        for (index, (operation, operand)) in links.enumerated() {
            if operation == .or || operation == .and, left.isTruthy == (operation == .or) { return left }
            let right = try evaluate(operand)
            let result = try operation.apply(left, right, budget: budget)
            // `a < b < c` means `a < b and b < c`.
            let continuesComparison = index < links.count - 1 && BinaryOperator.comparisons.contains(operation)
            if continuesComparison, !result.isTruthy { return result }
            left = continuesComparison ? right : result
        }
        return left
    }

    private func evaluate(_ arguments: [Expression.Argument]) throws(TemplateError) -> Arguments {
        var result = Arguments()
        for argument in arguments {
            let value = try evaluate(argument.value)
            if let label = argument.label {
                result.labelled.append((label, value))
            } else {
                result.positional.append(value)
            }
        }
        return result
    }

    private func bound(_ expression: Expression?) throws(TemplateError) -> Int? {
        guard let value = try expression.map(evaluate), value != .none else { return nil }
        guard let index = value.asInteger else { throw TemplateError("cannot slice at \(value.kind)") }
        return index
    }

    private func paid(_ value: Value) throws(TemplateError) -> Value {
        try budget.allocate(value)
        return value
    }
}

extension Value {
    fileprivate func slice(start: Int?, stop: Int?, step: Int) throws(TemplateError) -> Value {
        guard step != 0 else { throw TemplateError("a slice cannot have a step of zero") }
        switch self {
        case .list(let items): return .list(items.slice(start: start, stop: stop, step: step))
        case .text(let text): return .text(MarkedText(text.elements.slice(start: start, stop: stop, step: step)))
        default: throw TemplateError("cannot slice \(kind)")
        }
    }
}

/// Python's indices, which count from the end when negative.
extension Array {
    fileprivate func element(at index: Int) -> Element? {
        (-count..<count).contains(index) ? self[index < 0 ? index + count : index] : nil
    }

    fileprivate func slice(start: Int?, stop: Int?, step: Int) -> [Element] {
        let (low, high) = step > 0 ? (0, count) : (-1, count - 1)
        let clamp = { (index: Int) in Swift.min(Swift.max(index < 0 ? index + count : index, low), high) }
        let (first, end) = step > 0 ? (low, high) : (high, low)
        return stride(from: start.map(clamp) ?? first, to: stop.map(clamp) ?? end, by: step).map { self[$0] }
    }
}
