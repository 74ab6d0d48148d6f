/// Splits a template into text and the contents of tags, applying white-space control with `trim_blocks` and
/// `lstrip_blocks` on.
struct Lexer {
    private static let symbols = [
        "==", "!=", "<=", ">=", "//", "**", "(", ")", "[", "]", "{", "}", ".", ",", ":", "|", "~", "+", "-", "*", "/",
        "%", "<", ">", "=",
    ]
    private static let escapes: [Unicode.Scalar: String] = [
        "n": "\n", "r": "\r", "t": "\t", "a": "\u{7}", "b": "\u{8}", "f": "\u{C}", "v": "\u{B}", "0": "\0",
        "\\": "\\", "'": "'", "\"": "\"", "\n": "",
    ]

    private var rest: ArraySlice<Unicode.Scalar>
    private var previous: Unicode.Scalar = "\n"
    private var line = 1
    private var result: [Token] = []

    init(_ source: String) {
        var scalars: [Unicode.Scalar] = []
        var followsReturn = false
        for scalar in source.unicodeScalars.trimmingPrefix(["\u{FEFF}"]) {
            if !(followsReturn && scalar == "\n") { scalars.append(scalar == "\r" ? "\n" : scalar) }
            followsReturn = scalar == "\r"
        }
        rest = scalars.last == "\n" ? scalars.dropLast() : scalars[...]
    }

    mutating func tokens() throws(TemplateError) -> [Token] {
        while !rest.isEmpty {
            scanText()
            if skip("{#") {
                try scanComment()
            } else if skip("{{") {
                try scanTag(.outputStart, closer: "}}")
            } else if skip("{%") {
                try scanTag(.blockStart, closer: "%}")
            }
        }
        emit(.end)
        return result
    }

    private mutating func scanText() {
        let startsLine = previous == "\n"
        var text: [Unicode.Scalar] = []
        while let scalar = rest.first, !(scalar == "{" && (sees("{{") || sees("{%") || sees("{#"))) {
            text.append(scalar)
            advance()
        }
        let sign = rest.dropFirst(2).first
        if sign == "-" {
            while text.last?.isPythonSpace == true { text.removeLast() }
        } else if sign != "+", sees("{%") || sees("{#") {
            let lineStart = text.lastIndex(of: "\n").map { $0 + 1 } ?? (startsLine ? 0 : text.count)
            if text[lineStart...].allSatisfy(\.isPythonSpace) { text.removeSubrange(lineStart...) }
        }
        if !text.isEmpty { emit(.text(String(String.UnicodeScalarView(text)))) }
    }

    private mutating func scanComment() throws(TemplateError) {
        while !skipCloser("#}") {
            guard !rest.isEmpty else { throw TemplateError("a comment is not closed", line: line) }
            advance()
        }
    }

    private mutating func scanTag(_ opener: Token.Kind, closer: String) throws(TemplateError) {
        emit(opener)
        _ = skip("-") || skip("+")
        var openBraces = 0
        while true {
            _ = take(while: \.isPythonSpace)
            if openBraces == 0, skipCloser(closer) { return emit(.tagEnd) }
            let kind = try scanExpressionToken()
            if kind == .symbol("{") { openBraces += 1 }
            if kind == .symbol("}") { openBraces -= 1 }
            emit(kind)
        }
    }

    private mutating func skipCloser(_ closer: String) -> Bool {
        if skip("-" + closer) {
            _ = take(while: \.isPythonSpace)
        } else if skip(closer) {
            if closer != "}}" { _ = skip("\n") }
        } else {
            return closer != "}}" && skip("+" + closer)
        }
        return true
    }

    private mutating func scanExpressionToken() throws(TemplateError) -> Token.Kind {
        guard let first = rest.first else { throw TemplateError("a tag is not closed", line: line) }
        if first == "'" || first == "\"" { return .literal(.text(MarkedText(markup: try scanString(quote: first)))) }
        if first.isDigit { return .literal(scanNumber()) }
        if first == "_" || first.properties.isXIDStart { return .name(take(while: \.properties.isXIDContinue)) }
        for symbol in Self.symbols where skip(symbol) { return .symbol(symbol) }
        throw TemplateError("unexpected character '\(first)'", line: line)
    }

    private mutating func scanNumber() -> Value {
        var digits = take(while: \.isDigit)
        if rest.dropFirst().first?.isDigit == true, skip(".") { digits += "." + take(while: \.isDigit) }
        return Int(digits).map(Value.integer) ?? .real(Double(digits) ?? .infinity)
    }

    private mutating func scanString(quote: Unicode.Scalar) throws(TemplateError) -> String {
        advance()
        var string = ""
        while true {
            string += take { $0 != quote && $0 != "\\" }
            if skip(String(quote)) { return string }
            guard skip("\\"), let code = rest.first else { throw TemplateError("a string is not closed", line: line) }
            advance()
            string += try scanEscape(code)
        }
    }

    private mutating func scanEscape(_ code: Unicode.Scalar) throws(TemplateError) -> String {
        guard let width = ["x": 2, "u": 4, "U": 8][code] else { return Self.escapes[code] ?? "\\\(code)" }
        let digits = String(String.UnicodeScalarView(rest.prefix(width)))
        guard let scalar = UInt32(digits, radix: 16).flatMap(Unicode.Scalar.init), skip(digits) else {
            throw TemplateError("'\\\(code)\(digits)' is no character", line: line)
        }
        return String(scalar)
    }

    private mutating func emit(_ kind: Token.Kind) { result.append(Token(kind: kind, line: line)) }

    private func sees(_ text: String) -> Bool { rest.starts(with: text.unicodeScalars) }

    private mutating func advance() {
        previous = rest.removeFirst()
        if previous == "\n" { line += 1 }
    }

    private mutating func skip(_ text: String) -> Bool {
        guard sees(text) else { return false }
        for _ in text.unicodeScalars { advance() }
        return true
    }

    private mutating func take(while belongs: (Unicode.Scalar) -> Bool) -> String {
        var taken = ""
        while let scalar = rest.first, belongs(scalar) {
            taken.unicodeScalars.append(scalar)
            advance()
        }
        return taken
    }
}

extension Unicode.Scalar {
    fileprivate var isDigit: Bool { self >= "0" && self <= "9" }
}
