/// Builds statements from tokens by recursive descent.
struct Parser {
    private var rest: ArraySlice<Token>
    private let depthLimit: Int
    var depth = 0

    init(_ tokens: [Token], depthLimit: Int) {
        self.rest = tokens[...]
        self.depthLimit = depthLimit
    }

    mutating func template() throws(TemplateError) -> [Statement] { try body(until: []).statements }

    /// Statements up to a tag that starts with one of `closers`, whose keyword is consumed.
    private mutating func body(until closers: [String]) throws(TemplateError) -> (
        statements: [Statement], closer: String
    ) {
        try descend()
        defer { depth -= 1 }
        var statements: [Statement] = []
        while true {
            let line = line
            switch next {
            case .text(let text):
                advance()
                statements.append(Statement(kind: .output(.literal(.text(MarkedText(markup: text)))), line: line))
            case .outputStart:
                advance()
                statements.append(Statement(kind: .output(try expression()), line: line))
                try expect(.tagEnd)
            case .blockStart:
                advance()
                let keyword = try name()
                if closers.contains(keyword) { return (statements, keyword) }
                statements.append(Statement(kind: try block(keyword), line: line))
                try expect(.tagEnd)
            default:
                if let closer = closers.last { throw unexpected(wanted: "'\(closer)'") }
                return (statements, "")
            }
        }
    }

    /// The end of the current tag, then statements up to one of `closers`.
    private mutating func contents(until closers: String...) throws(TemplateError) -> (
        statements: [Statement], closer: String
    ) {
        _ = skip(.symbol(":"))
        try expect(.tagEnd)
        return try body(until: closers)
    }

    private mutating func block(_ keyword: String) throws(TemplateError) -> Statement.Kind {
        switch keyword {
        case "if": return try conditional()
        case "for": return try loop()
        case "macro": return try macro()
        case "set":
            let target = try target()
            if skip(.symbol("=")) { return .assignment(target, try expressionList()) }
            return .assignment(target, .capture(try contents(until: "endset").statements))
        case "generation": return .output(.capture(try contents(until: "endgeneration").statements))
        default:
            if let jump = Statement.Jump(rawValue: keyword) { return .jump(jump) }
            throw TemplateError("the tag '\(keyword)' is unknown or out of place", line: line)
        }
    }

    private mutating func conditional() throws(TemplateError) -> Statement.Kind {
        var branches: [(condition: Expression, body: [Statement])] = []
        while true {
            let condition = try expression()
            let (body, closer) = try contents(until: "elif", "else", "endif")
            branches.append((condition, body))
            if closer == "elif" { continue }
            return .conditional(branches, otherwise: closer == "else" ? try contents(until: "endif").statements : [])
        }
    }

    private mutating func loop() throws(TemplateError) -> Statement.Kind {
        let target = try target()
        try expect(.name("in"))
        let sequence = try operation()
        let filter = skip(.name("if")) ? try expression() : nil
        let (body, closer) = try contents(until: "else", "endfor")
        let otherwise = closer == "else" ? try contents(until: "endfor").statements : []
        return .loop(.init(target: target, sequence: sequence, filter: filter, body: body, otherwise: otherwise))
    }

    private mutating func macro() throws(TemplateError) -> Statement.Kind {
        let macroName = try name()
        try expect(.symbol("("))
        let parameters = try separated(until: ")") { (parser) throws(TemplateError) in
            (name: try parser.name(), defaultValue: parser.skip(.symbol("=")) ? try parser.expression() : nil)
        }
        return .macro(name: macroName, .init(parameters: parameters, body: try contents(until: "endmacro").statements))
    }

    private mutating func target() throws(TemplateError) -> Statement.Target {
        if skip(.symbol("(")) {
            return .unpacking(try separated(until: ")") { (parser) throws(TemplateError) in try parser.name() })
        }
        var names = [try name()]
        if skip(.symbol(".")) { return .attribute(namespace: names[0], name: try name()) }
        while skip(.symbol(",")) { names.append(try name()) }
        return names.count == 1 ? .name(names[0]) : .unpacking(names)
    }
}

/// Reading tokens.
extension Parser {
    var next: Token.Kind { rest.first?.kind ?? .end }
    var afterNext: Token.Kind { rest.dropFirst().first?.kind ?? .end }
    var line: Int { rest.first?.line ?? 1 }

    mutating func advance() { if rest.count > 1 { rest.removeFirst() } }

    mutating func skip(_ kind: Token.Kind) -> Bool {
        guard next == kind else { return false }
        advance()
        return true
    }

    mutating func expect(_ kind: Token.Kind) throws(TemplateError) {
        guard skip(kind) else { throw unexpected(wanted: kind.description) }
    }

    mutating func name() throws(TemplateError) -> String {
        guard case .name(let name) = next else { throw unexpected(wanted: "a name") }
        advance()
        return name
    }

    /// Comma-separated elements up to and including `closer`.
    mutating func separated<Element>(
        until closer: String, _ element: (inout Parser) throws(TemplateError) -> Element
    ) throws(TemplateError) -> [Element] {
        var elements: [Element] = []
        while !skip(.symbol(closer)) {
            elements.append(try element(&self))
            if next != .symbol(closer) { try expect(.symbol(",")) }
        }
        return elements
    }

    /// Counts one more level of the tree, so that neither parsing nor releasing it can exhaust the stack.
    mutating func descend() throws(TemplateError) {
        depth += 1
        guard depth <= depthLimit else { throw TemplateError("it nests more than \(depthLimit) deep", line: line) }
    }

    func unexpected(wanted: String) -> TemplateError { TemplateError("expected \(wanted), found \(next)", line: line) }
}
