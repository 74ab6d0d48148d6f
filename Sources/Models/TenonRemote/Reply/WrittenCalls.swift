import TenonJSON

/// Finds the calls that a server has left in the content, and keeps their text out of the answer.
///
/// A reply holds calls if it is nothing but their JSON, or if it ends with them after a family's opening tag.
struct WrittenCalls {
    typealias Call = (name: String, arguments: String)

    private static let openers: [String] = [
        "<tool_call>", "<|tool_call", "<function=", "[TOOL_CALLS]", "<|python_tag|>",
    ]
    /// How a reply that is only calls starts, less its whitespace.
    private static let bareStarts: [String] = ["", "```", "```json"].flatMap { fence in
        ["{", "[{"].flatMap { bracket in ["name", "type", "arguments"].map { "\(fence)\(bracket)\"\($0)\"" } }
    }
    private static let callKeys: Set<String> = ["name", "arguments", "parameters", "type", "id"]

    private let toolNames: Set<String>
    private var held: String = ""
    private var isAtStart: Bool = true
    private var isInCall: Bool = false

    init(toolNames: Set<String>) { self.toolNames = toolNames }

    /// The text that can no longer be part of a call.
    mutating func read(_ piece: String) -> String {
        guard !toolNames.isEmpty else { return piece }
        held += piece
        if isAtStart, !isInCall {
            let start = String(held.lazy.filter { !$0.isWhitespace }.prefix(32))
            isInCall = Self.bareStarts.contains(where: start.hasPrefix)
            isAtStart = isInCall || Self.bareStarts.contains { $0.hasPrefix(start) }
        }
        guard !isInCall, !isAtStart else { return "" }
        let opening = Self.openers.compactMap { held.firstRange(of: $0)?.lowerBound }.min()
        let end = opening ?? Self.openers.map(held.startOfUnfinished).min() ?? held.endIndex
        isInCall = opening != nil
        defer { held.removeSubrange(..<end) }
        return String(held[..<end])
    }

    /// What was held back: calls, or text after all.
    ///
    /// A tagged call that cannot be read keeps its text as its arguments, so that the session sends it back to the model.
    mutating func remainder() -> (text: String, calls: [Call]) {
        let text = exchange(&held, with: "")
        guard isInCall else { return (text, []) }
        let (values, rest) = Self.separateValues(in: text)
        let calls = values.compactMap(Self.call)
        let isWhole = rest.wholeMatch(of: /(?:\s|```(?:json)?|<\/?tool_call>|<\|python_tag\|>|\[TOOL_CALLS|[\[\],;])*/)
        if isWhole != nil, !calls.isEmpty, calls.count == values.count,
            !isAtStart || calls.allSatisfy({ toolNames.contains($0.name) })
        {
            return ("", calls)
        }
        let mentioned = text.split { !$0.isLetter && !$0.isNumber && !"_-".contains($0) }.lazy.map(String.init)
        guard !isAtStart, let name = mentioned.first(where: toolNames.contains) else { return (text, []) }
        return ("", [(name, text)])
    }

    private static func call(in value: String) -> Call? {
        guard let members = try? JSON(parsing: value).object, members.keys.allSatisfy(callKeys.contains),
            let name = members["name"]?.string, let arguments = members["arguments"] ?? members["parameters"]
        else { return nil }
        return (name, arguments.string ?? arguments.text())
    }

    /// The outermost objects, and all that lies around them. A tag inside one of their strings is only text.
    private static func separateValues(in text: String) -> (values: [String], rest: String) {
        var (values, rest, value): ([String], String, String) = ([], "", "")
        var (depth, isInString, isEscaped) = (0, false, false)
        for scalar in text.unicodeScalars {
            guard depth > 0 || scalar == "{" else {
                rest.unicodeScalars.append(scalar)
                continue
            }
            value.unicodeScalars.append(scalar)
            if !isInString { depth += scalar == "{" ? 1 : scalar == "}" ? -1 : 0 }
            if scalar == "\"", !isEscaped { isInString.toggle() }
            isEscaped = isInString && scalar == "\\" && !isEscaped
            if depth == 0 { values.append(exchange(&value, with: "")) }
        }
        return (values, rest + value)
    }
}
