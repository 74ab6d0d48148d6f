/// The methods of Python's strings and dictionaries that templates use.
extension Interpreter {
    func method(_ name: String, of base: Value, _ arguments: Arguments) throws(TemplateError) -> Value {
        switch (base, name) {
        case (.mapping(let members), "items"): .list(members.map { .list([$0.key, $0.value]) })
        case (.mapping(let members), "keys"): .list(members.map(\.key))
        case (.mapping(let members), "values"): .list(members.map(\.value))
        case (.mapping, "get"): base.member(arguments[0] ?? .none) ?? arguments[1] ?? .none
        case (.text(let text), _): try method(name, of: text, arguments)
        default: throw TemplateError("\(base.kind) has no method '\(name)'")
        }
    }

    func method(_ name: String, of text: MarkedText, _ arguments: Arguments) throws(TemplateError) -> Value {
        switch name {
        case "strip": .text(text.stripped(of: try arguments.text(0)))
        case "lstrip": .text(text.stripped(of: try arguments.text(0), trailing: false))
        case "rstrip": .text(text.stripped(of: try arguments.text(0), leading: false))
        case "startswith": .bool(affixes(arguments).contains(where: text.hasPrefix))
        case "endswith": .bool(affixes(arguments).contains(where: text.hasSuffix))
        case "upper": .text(text.uppercased())
        case "lower": .text(text.lowercased())
        case "capitalize": .text(text.capitalized())
        case "title": .text(text.titleCased())
        case "split": .list(try split(text, at: arguments.text(0, "sep"), arguments[1, "maxsplit"]).map(Value.text))
        case "join": try join(elements(of: arguments[0] ?? .none).map(\.printed), separator: text)
        case "replace":
            try join(split(text, at: arguments.text(0) ?? "", arguments[2]), separator: arguments.text(1) ?? "")
        default: throw TemplateError("a string has no method '\(name)'")
        }
    }

    func join(_ parts: [MarkedText], separator: MarkedText) throws(TemplateError) -> Value {
        try budget.allocate(parts.count, times: separator.count)
        return .text(MarkedText(parts.map(\.elements).joined(separator: separator.elements)))
    }

    func split(_ text: MarkedText, at separator: MarkedText?, _ limit: Value? = nil) throws(TemplateError)
        -> [MarkedText]
    {
        guard separator?.isEmpty != true else { throw TemplateError("cannot split at an empty string") }
        try budget.allocate(text.count, times: Budget.elementCost)
        let limit = limit?.asInteger ?? -1
        return text.split(separator: separator, maxSplits: limit < 0 ? .max : limit)
    }

    private func affixes(_ arguments: Arguments) -> [MarkedText] {
        if case .list(let items) = arguments[0] { return items.compactMap(\.asText) }
        return arguments.positional.prefix(1).compactMap(\.asText)
    }
}
