import TenonJSON
import TenonSupport

extension OfferedTool {
    /// The tool as a Python signature, with a line for each parameter that has more to say.
    ///
    /// It takes about half the tokens of the JSON definition. Whatever it has no notation for follows as JSON.
    var signature: String { lines.joined(separator: "\n").hangingIndented }

    /// The signature and the start of the description, on one line.
    var headline: String { lines[0].excerpt(200) }

    private var lines: [String] {
        var schema = shownParameters.object ?? [:]
        let required = schema.take("required")?.array ?? []
        var parameters: [String] = []
        var notes: [String] = []
        for (key, value) in schema.take("properties")?.object ?? [:] {
            var keywords = value.object ?? [:]
            let type = keywords.takeType()
            let fallback = keywords.take("default") ?? .null
            parameters.append(
                "\(key): \(type)"
                    + (required.contains(.string(key)) ? "" : " = \(fallback == .null ? "None" : fallback.description)")
            )
            if let note = keywords.note { notes.append("\(key): \(note)") }
        }
        for key in ["type", "description"] { schema[key] = nil }
        let head = "\(name)(\(parameters.joined(separator: ", "))): \(description)"
        return [head] + notes + (schema.note.map { [$0] } ?? [])
    }
}

extension String {
    /// The text with every line but the first indented, so that none of them can pass for a heading.
    var hangingIndented: String { split(whereSeparator: \.isNewline).joined(separator: "\n  ") }
}

extension JSON.Object {
    private static let typeNames: [String: String] = [
        "string": "str", "integer": "int", "number": "float", "boolean": "bool", "array": "list", "object": "dict",
        "null": "None",
    ]

    /// The description, and then any other keywords.
    fileprivate var note: String? {
        var rest = self
        let description = rest.take("description")?.string ?? ""
        let parts: [String] = [description, rest.isEmpty ? "" : JSON.object(rest).description].filter { !$0.isEmpty }
        return parts.isEmpty ? nil : parts.joined(separator: " ")
    }

    fileprivate mutating func take(_ key: String) -> JSON? {
        defer { self[key] = nil }
        return self[key]
    }

    /// Removes the keywords that a Python type can express, and returns that type.
    fileprivate mutating func takeType() -> String {
        let type: JSON? = take("type")
        if let choices = take("enum")?.array { return choices.map(\.description).joined(separator: " | ") }
        if type == nil, let options = self["anyOf"]?.array?.compactMap(\.object) {
            var rests = options
            let types = rests.indices.map { rests[$0].takeType() }
            if rests.allSatisfy(\.isEmpty), !types.isEmpty {
                self["anyOf"] = nil
                return types.joined(separator: " | ")
            }
        }
        if type == "array", var items = self["items"]?.object {
            let element = items.takeType()
            self["items"] = items.isEmpty ? nil : .object(items)
            return "list[\(element)]"
        }
        let names: [String] = (type?.array ?? [type ?? .null]).compactMap { $0.string.flatMap { Self.typeNames[$0] } }
        return names.isEmpty ? "any" : names.joined(separator: " | ")
    }
}
