/// Values as Python prints them. Whatever is printed of a collection counts as data.
extension Value {
    /// How `json.dumps` lays out its text.
    struct JSONLayout {
        var indent: Int?
        var itemSeparator = ", "
        var keySeparator = ": "
        var sortsKeys = false
        var escapesNonASCII = false
    }

    /// Python's `str`.
    var printed: MarkedText {
        switch self {
        case .undefined: MarkedText()
        case .text(let text): text
        default: MarkedText(data: representation)
        }
    }

    /// Python's `repr`.
    private var representation: String {
        switch self {
        case .undefined: "Undefined"
        case .none: "None"
        case .bool(let value): value ? "True" : "False"
        case .integer(let value): String(value)
        case .real(let value, let spelling): spelling ?? String(value)
        case .text(let text): Self.pythonLiteral(text.string)
        case .list(let items): "[" + items.map(\.representation).joined(separator: ", ") + "]"
        case .mapping(let members):
            "{" + members.map { "\($0.key.representation): \($0.value.representation)" }.joined(separator: ", ") + "}"
        case .namespace: "<Namespace>"
        case .function(let name): "<Macro '\(name)'>"
        }
    }

    private static func pythonLiteral(_ string: String) -> String {
        let scalars = string.unicodeScalars
        let quote: Unicode.Scalar = scalars.contains("'") && !scalars.contains("\"") ? "\"" : "'"
        let body = scalars.map { scalar in
            switch scalar {
            case quote, "\\": "\\\(scalar)"
            case "\n": "\\n"
            case "\r": "\\r"
            case "\t": "\\t"
            case _ where scalar.isPythonPrintable: String(scalar)
            case ..."\u{FF}": "\\x" + hexadecimal(scalar.value, width: 2)
            case ..."\u{FFFF}": "\\u" + hexadecimal(scalar.value, width: 4)
            default: "\\U" + hexadecimal(scalar.value, width: 8)
            }
        }
        return "\(quote)\(body.joined())\(quote)"
    }

    /// Python's `json.dumps`.
    func json(_ layout: JSONLayout, budget: Budget, level: Int = 0) throws(TemplateError) -> String {
        var parts: [String] = []
        switch self {
        case .none: return "null"
        case .bool(let value): return String(value)
        case .integer, .real: return representation
        case .text(let text): return Self.jsonLiteral(text.string, layout)
        case .list(let items):
            for item in items { parts.append(try item.json(layout, budget: budget, level: level + 1)) }
            return try Self.enclose(parts, in: ("[", "]"), layout, budget: budget, level: level)
        case .mapping(let members):
            let named = members.map { (key: $0.key.printed.string, value: $0.value) }
            for (key, value) in layout.sortsKeys ? named.sorted(by: { $0.key < $1.key }) : named {
                try budget.allocate(layout.keySeparator.utf8.count)
                let value = try value.json(layout, budget: budget, level: level + 1)
                parts.append(Self.jsonLiteral(key, layout) + layout.keySeparator + value)
            }
            return try Self.enclose(parts, in: ("{", "}"), layout, budget: budget, level: level)
        case .undefined, .namespace, .function: throw TemplateError("\(kind) cannot be written as JSON")
        }
    }

    private static func enclose(
        _ parts: [String], in brackets: (open: String, close: String), _ layout: JSONLayout, budget: Budget, level: Int
    ) throws(TemplateError) -> String {
        guard !parts.isEmpty else { return brackets.open + brackets.close }
        let newline = { level in layout.indent.map { "\n" + String(repeating: " ", count: $0 * level) } ?? "" }
        let separator = layout.itemSeparator + newline(level + 1)
        try budget.allocate(parts.count, times: separator.utf8.count)
        return brackets.open + newline(level + 1) + parts.joined(separator: separator) + newline(level) + brackets.close
    }

    private static func jsonLiteral(_ string: String, _ layout: JSONLayout) -> String {
        var literal = "\""
        for scalar in string.unicodeScalars {
            switch scalar {
            case "\"", "\\": literal += "\\\(scalar)"
            case "\n": literal += "\\n"
            case "\r": literal += "\\r"
            case "\t": literal += "\\t"
            case "\u{8}": literal += "\\b"
            case "\u{C}": literal += "\\f"
            case _ where scalar < " " || (layout.escapesNonASCII && scalar > "~"):
                for unit in scalar.utf16 { literal += "\\u" + hexadecimal(UInt32(unit), width: 4) }
            default: literal.unicodeScalars.append(scalar)
            }
        }
        return literal + "\""
    }

    private static func hexadecimal(_ value: UInt32, width: Int) -> String {
        String((String(repeating: "0", count: width) + String(value, radix: 16)).suffix(width))
    }
}

extension Unicode.Scalar {
    fileprivate var isPythonPrintable: Bool {
        switch properties.generalCategory {
        case .control, .format, .surrogate, .privateUse, .unassigned, .lineSeparator, .paragraphSeparator: false
        case .spaceSeparator: self == " "
        default: true
        }
    }
}
