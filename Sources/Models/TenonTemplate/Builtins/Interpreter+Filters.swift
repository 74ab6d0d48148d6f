/// Jinja's filters, with Hugging Face's `tojson`.
extension Interpreter {
    /// The widest indentation that a filter accepts.
    private static let indentLimit = 64

    func filter(_ name: String, _ value: Value, _ arguments: Arguments) throws(TemplateError) -> Value {
        switch name {
        case "safe", "string": return .text(value.printed)
        case "trim": return try method("strip", of: value.printed, arguments)
        case "upper", "lower", "capitalize", "title", "replace": return try method(name, of: value.printed, arguments)
        case "indent": return try indent(value.printed, arguments)
        case "tojson": return .text(MarkedText(data: try value.json(jsonLayout(arguments), budget: budget)))
        case "default", "d":
            let isMissing = value.isUndefined || (arguments.flag(1, "boolean") && !value.isTruthy)
            return isMissing ? arguments[0, "default_value"] ?? .text("") : value
        case "length", "count":
            guard let length = value.length else { throw TemplateError("\(value.kind) has no length") }
            return .integer(length)
        case "int":
            return .integer(value.asInteger ?? number(value).flatMap { Int(exactly: $0.rounded(.towardZero)) } ?? 0)
        case "float": return .real(number(value) ?? 0)
        case "items": return value.isUndefined ? .list([]) : try method("items", of: value, Arguments())
        case "dictsort":
            let pairs = try elements(of: method("items", of: value, Arguments()))
            return try sorted(pairs, by: .integer(0), caseSensitive: arguments.flag(0, "case_sensitive"))
        default: return try sequenceFilter(name, value, arguments)
        }
    }

    private func sequenceFilter(_ name: String, _ value: Value, _ arguments: Arguments) throws(TemplateError) -> Value {
        var items: [Value] { get throws(TemplateError) { try elements(of: value) } }
        switch name {
        case "list": return .list(try items)
        case "first": return try items.first ?? .undefined
        case "last": return try items.last ?? .undefined
        case "reverse":
            guard let text = value.asText else { return .list(try items.reversed()) }
            return .text(MarkedText(text.elements.reversed()))
        case "join":
            let parts = try items.map { (item) throws(TemplateError) in
                try attribute(arguments[1, "attribute"], of: item).printed
            }
            return try join(parts, separator: arguments.text(0, "d") ?? "")
        case "sort":
            return try sorted(
                items, by: arguments[2, "attribute"], caseSensitive: arguments.flag(1, "case_sensitive"),
                descending: arguments.flag(0, "reverse"))
        case "map": return .list(try items.map { (item) throws(TemplateError) in try map(item, arguments) })
        case "select", "reject": return try select(items, keeping: name == "select", by: nil, arguments)
        case "selectattr", "rejectattr":
            return try select(items, keeping: name == "selectattr", by: arguments[0], arguments.dropFirst(1))
        default: throw TemplateError("the filter '\(name)' is not supported")
        }
    }

    private func number(_ value: Value) -> Double? { value.asReal ?? Double(value.printed.stripped().string) }

    /// Follows a dotted path such as `function.name`; no path gives the value itself.
    private func attribute(_ path: Value?, of value: Value) throws(TemplateError) -> Value {
        guard let path, path != .none else { return value }
        guard let text = path.asText else { return try item(path, of: value) }
        var result = value
        for key in try split(text, at: ".") { result = try item(.text(key), of: result) }
        return result
    }

    private func map(_ value: Value, _ arguments: Arguments) throws(TemplateError) -> Value {
        try budget.enter()
        defer { budget.leave() }
        let result: Value
        if let name = try arguments.text(0) {
            result = try filter(name.string, value, arguments.dropFirst(1))
        } else {
            let found = try attribute(arguments[0, "attribute"], of: value)
            result = found.isUndefined ? arguments[1, "default"] ?? found : found
        }
        try budget.allocate(result)
        return result
    }

    private func select(
        _ items: [Value], keeping outcome: Bool, by path: Value?, _ test: Arguments
    ) throws(TemplateError) -> Value {
        let name = try test.text(0)?.string
        var kept: [Value] = []
        for item in items {
            try budget.allocate(1)
            let subject = try attribute(path, of: item)
            let passes = if let name { try subject.passes(name, test.dropFirst(1)) } else { subject.isTruthy }
            if passes == outcome { kept.append(item) }
        }
        return .list(kept)
    }

    private func sorted(
        _ items: [Value], by path: Value?, caseSensitive: Bool, descending: Bool = false
    ) throws(TemplateError) -> Value {
        let keys = try items.map { (item) throws(TemplateError) in
            let key = try attribute(path, of: item)
            return caseSensitive ? key : key.asText.map { .text($0.lowercased()) } ?? key
        }
        // Keys that each have an order with the first have one with each other, so sorting cannot fail.
        for key in keys.dropFirst() { _ = try key.precedes(keys[0]) }
        let order = keys.indices.sorted {
            (try? keys[descending ? $1 : $0].precedes(keys[descending ? $0 : $1])) == true
        }
        return .list(order.map { items[$0] })
    }

    private func indent(_ text: MarkedText, _ arguments: Arguments) throws(TemplateError) -> Value {
        let margin = MarkedText(markup: String(repeating: " ", count: try indentation(arguments[0, "width"]) ?? 4))
        let lines = try split(text, at: "\n")
        try budget.allocate(lines.count, times: margin.count)
        let indented = lines.enumerated().map { index, line in
            let isIndented = index == 0 ? arguments.flag(1, "first") : !line.isEmpty || arguments.flag(2, "blank")
            return isIndented ? margin + line : line
        }
        return try join(indented, separator: "\n")
    }

    private func indentation(_ value: Value?) throws(TemplateError) -> Int? {
        guard let value, value != .none else { return nil }
        guard let width = value.asInteger, (0...Self.indentLimit).contains(width) else {
            throw TemplateError("an indentation must be a number from 0 to \(Self.indentLimit)")
        }
        return width
    }

    private func jsonLayout(_ arguments: Arguments) throws(TemplateError) -> Value.JSONLayout {
        var layout = Value.JSONLayout(
            indent: try indentation(arguments[1, "indent"]), sortsKeys: arguments.flag(3, "sort_keys"),
            escapesNonASCII: arguments.flag(0, "ensure_ascii"))
        if case .list(let separators) = arguments[2, "separators"], separators.count == 2 {
            layout.itemSeparator = separators[0].printed.string
            layout.keySeparator = separators[1].printed.string
        } else if layout.indent != nil {
            layout.itemSeparator = ","
        }
        return layout
    }
}
