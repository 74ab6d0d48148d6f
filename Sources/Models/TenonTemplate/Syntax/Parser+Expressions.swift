extension Parser {
    private static let constants: [String: Value] = [
        "true": .bool(true), "True": .bool(true), "false": .bool(false), "False": .bool(false), "none": .none,
        "None": .none,
    ]

    mutating func expression() throws(TemplateError) -> Expression {
        try descend()
        defer { depth -= 1 }
        let value = try operation()
        guard skip(.name("if")) else { return value }
        return .conditional(try operation(), then: value, otherwise: skip(.name("else")) ? try expression() : nil)
    }

    /// An expression, or a tuple without parentheses.
    mutating func expressionList() throws(TemplateError) -> Expression {
        var items = [try expression()]
        while skip(.symbol(",")) { items.append(try expression()) }
        return items.count == 1 ? items[0] : .list(items)
    }

    /// An expression of operators that bind at least as tightly as `level`.
    mutating func operation(level: Int = 0) throws(TemplateError) -> Expression {
        guard level < BinaryOperator.levels.count else { return try filtered() }
        try descend()
        defer { depth -= 1 }
        let operators = BinaryOperator.levels[level]
        if operators == BinaryOperator.comparisons, skip(.name("not")) { return .not(try operation(level: level)) }
        let first = try operation(level: level + 1)
        var links: [(BinaryOperator, Expression)] = []
        while let found = binaryOperator(among: operators) { links.append((found, try operation(level: level + 1))) }
        return links.isEmpty ? first : .chain(first, links)
    }

    private mutating func binaryOperator(among operators: [BinaryOperator]) -> BinaryOperator? {
        let found: BinaryOperator? =
            switch next {
            case .name("not") where afterNext == .name("in"): .notIn
            case .name(let text), .symbol(let text): BinaryOperator(rawValue: text)
            default: nil
            }
        guard let found, operators.contains(found) else { return nil }
        if found == .notIn { advance() }
        advance()
        return found
    }

    private mutating func filtered() throws(TemplateError) -> Expression {
        let outerDepth = depth
        defer { depth = outerDepth }
        var value = skip(.symbol("-")) ? .chain(.literal(.integer(0)), [(.subtract, try accessed())]) : try accessed()
        while true {
            if skip(.symbol("|")) {
                value = .filter(of: value, try name(), skip(.symbol("(")) ? try arguments() : [])
            } else if skip(.name("is")) {
                let isNegated = skip(.name("not"))
                value = .test(of: value, try name(), try testArguments())
                if isNegated { value = .not(value) }
            } else {
                return value
            }
            try descend()
        }
    }

    /// A test's argument may go without parentheses, as in `is equalto 3`.
    private mutating func testArguments() throws(TemplateError) -> [Expression.Argument] {
        switch next {
        case .name("and"), .name("or"), .name("else"), .name("if"): []
        case .name, .literal, .symbol("["): [Expression.Argument(label: nil, value: try accessed())]
        default: skip(.symbol("(")) ? try arguments() : []
        }
    }

    /// A primary expression with its attributes, subscripts and method calls.
    private mutating func accessed() throws(TemplateError) -> Expression {
        var value = try primary()
        while true {
            if skip(.symbol(".")) {
                value = try attribute(of: value)
            } else if skip(.symbol("[")) {
                value = try subscripted(value)
                try expect(.symbol("]"))
            } else {
                return value
            }
            try descend()
        }
    }

    private mutating func attribute(of base: Expression) throws(TemplateError) -> Expression {
        if case .literal(.integer) = next { return .item(of: base, key: try primary()) }
        let name = try name()
        if skip(.symbol("(")) { return .method(of: base, name, try arguments()) }
        return .item(of: base, key: .literal(.text(MarkedText(markup: name))))
    }

    private mutating func subscripted(_ base: Expression) throws(TemplateError) -> Expression {
        let start = try sliceBound()
        if let start, next != .symbol(":") { return .item(of: base, key: start) }
        try expect(.symbol(":"))
        return .slice(of: base, start: start, stop: try sliceBound(), step: skip(.symbol(":")) ? try sliceBound() : nil)
    }

    private mutating func sliceBound() throws(TemplateError) -> Expression? {
        next == .symbol(":") || next == .symbol("]") ? nil : try expression()
    }

    private mutating func primary() throws(TemplateError) -> Expression {
        if case .literal(let value) = next { return .literal(literal(startingWith: value)) }
        if skip(.symbol("[")) { return .list(try expressions(until: "]")) }
        if skip(.symbol("{")) { return try mapping() }
        if skip(.symbol("(")) { return try parenthesized() }
        guard case .name(let name) = next else { throw unexpected(wanted: "an expression") }
        advance()
        if let constant = Self.constants[name] { return .literal(constant) }
        return skip(.symbol("(")) ? .call(name, try arguments()) : .variable(name)
    }

    /// Adjacent strings make one literal.
    private mutating func literal(startingWith first: Value) -> Value {
        advance()
        guard var text = first.asText else { return first }
        while case .literal(.text(let more)) = next {
            text += more
            advance()
        }
        return .text(text)
    }

    private mutating func parenthesized() throws(TemplateError) -> Expression {
        if skip(.symbol(")")) { return .list([]) }
        let first = try expression()
        if skip(.symbol(",")) { return .list([first] + (try expressions(until: ")"))) }
        try expect(.symbol(")"))
        return first
    }

    private mutating func expressions(until closer: String) throws(TemplateError) -> [Expression] {
        try separated(until: closer) { (parser) throws(TemplateError) in try parser.expression() }
    }

    private mutating func mapping() throws(TemplateError) -> Expression {
        .mapping(
            try separated(until: "}") { (parser) throws(TemplateError) in
                let key = try parser.expression()
                try parser.expect(.symbol(":"))
                return (key, try parser.expression())
            })
    }

    private mutating func arguments() throws(TemplateError) -> [Expression.Argument] {
        try separated(until: ")") { (parser) throws(TemplateError) in
            let label = parser.afterNext == .symbol("=") ? try parser.name() : nil
            if label != nil { parser.advance() }
            return Expression.Argument(label: label, value: try parser.expression())
        }
    }
}
