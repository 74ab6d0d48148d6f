import FoundationEssentials
import TenonSupport

/// What was typed after a command's name, checked against what the command takes.
struct Arguments: Sendable {
    /// There are as many as the command declares, so the required ones can be subscripted.
    private(set) var operands: [String] = []
    private var values: [String: [String]] = [:]
    /// Where they were typed. The process may move, to the folder of a saved conversation's tools.
    let folder = URL(filePath: FileManager.default.currentDirectoryPath, directoryHint: .isDirectory)
    /// The keys of the settings that were typed, once the process has moved.
    var displacedSettings: [String] = []

    init(_ words: [String], for command: Command) throws(TenonError) {
        var rest: ArraySlice<String> = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            if Self.looksLikeFlag(word) {
                try read(word, from: &rest, flags: command.flags)
            } else {
                operands.append(word)
            }
        }
        // Events end with the result as JSON.
        if has(LiveView.events) { set(.json) }
        if let missing = command.operands.dropFirst(operands.count).first(where: { $0.count == .one }) {
            throw TenonError(.usage, "\(missing.name) is missing.")
        }
        if command.operands.last?.count != .any, let extra = operands.dropFirst(command.operands.count).first {
            throw TenonError(.usage, "Unexpected argument '\(extra)'. Put quotes around text that has spaces.")
        }
    }

    /// Gives a flag these values, or turns a switch on.
    mutating func set(_ flag: Flag, to strings: [String] = []) { values[flag.name] = strings }

    func has(_ flag: Flag) -> Bool { values[flag.name] != nil }
    func strings(_ flag: Flag) -> [String] { values[flag.name] ?? [] }
    func string(_ flag: Flag) -> String? { strings(flag).last }
    func url(_ flag: Flag) -> URL? { string(flag).map(url(typed:)) }

    /// A path that the user typed, whole.
    func url(typed path: String) -> URL { URL(filePath: path.expandingHome, relativeTo: folder).absoluteURL }

    func number<Value: LosslessStringConvertible & Comparable>(_ flag: Flag, in range: ClosedRange<Value>)
        throws(TenonError)
        -> Value?
    {
        guard let text = string(flag) else { return nil }
        guard let value = Value(text), value == value, range.contains(value) else {
            let kind = Value.self is any BinaryInteger.Type ? "a whole number" : "a number"
            throw TenonError(
                .usage, "\(flag.spelling) takes \(kind) from \(range.lowerBound) to \(range.upperBound), not '\(text)'."
            )
        }
        return value
    }

    /// The values of a flag that takes `KEY=VALUE`.
    func pairs(_ flag: Flag) throws -> [String: String] {
        try strings(flag).reduce(into: [:]) { pairs, text in
            guard let sign = text.firstIndex(of: "="), sign > text.startIndex else {
                throw TenonError(.usage, "\(flag.spelling) takes \(flag.value ?? ""), not '\(text)'.")
            }
            pairs[String(text[..<sign])] = String(text[sign...].dropFirst())
        }
    }

    func seconds(_ flag: Flag) throws(TenonError) -> Duration? {
        try number(flag, in: 0.001...1_000_000.0).map(Duration.seconds)
    }

    /// A lone dash, a negative number and a sentence that starts with a dash are all operands.
    private static func looksLikeFlag(_ word: String) -> Bool {
        word.hasPrefix("-") && word.drop { $0 == "-" }.first?.isLetter == true
            && !word.prefix { $0 != "=" }.contains(" ")
    }

    private mutating func read(_ word: String, from rest: inout ArraySlice<String>, flags: [Flag]) throws(TenonError) {
        let parts: [String] = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
            String.init)
        guard let flag = flags.first(where: { $0.spelling == parts[0] }) else {
            throw TenonError(.usage, "Unknown option '\(parts[0])'.\(parts[0].suggestion(from: flags.map(\.spelling)))")
        }
        guard flag.isRepeatable || flag.value == nil || !has(flag) else {
            throw TenonError(.usage, "\(flag.spelling) can be given only once.")
        }
        guard let placeholder = flag.value else {
            guard parts.count == 1 else { throw TenonError(.usage, "\(flag.spelling) takes no value.") }
            values[flag.name] = []
            return
        }
        let isNextAFlag = flags.contains { $0.spelling == rest.first }
        guard let value = parts.dropFirst().first ?? (isNextAFlag ? nil : rest.popFirst()) else {
            throw TenonError(.usage, "\(flag.spelling) needs a value: \(placeholder).")
        }
        guard flag.choices.isEmpty || flag.choices.contains(value) else {
            throw TenonError(
                .usage,
                "\(flag.spelling) takes one of \(flag.choices.joined(separator: ", ")), not '\(value)'.\(value.suggestion(from: flag.choices))"
            )
        }
        values[flag.name, default: []].append(value)
    }
}
