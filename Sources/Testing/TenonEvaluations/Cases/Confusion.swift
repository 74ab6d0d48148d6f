import Glibc
import TenonJSON
package import TenonSession

/// Something that a model took for something else, which points to the description that needs mending.
package struct Confusion: Sendable {
    private let text: String
    /// The tool that it called and the one that it should have, if it mixed up two.
    private var tools: (chosen: String, wanted: String)?

    /// The confusion in words, with the model's odds if a trace has them.
    package func sentence(with trace: Trace? = nil) -> String {
        let weighings = (trace?.events ?? []).flatMap { $0.details[MetadataKey.toolOdds]?.array ?? [] }
        guard let tools,
            let weighing = weighings.first(where: {
                $0["chosen"]?.string == tools.chosen && $0["other"]?.string == tools.wanted
            }),
            let odds = weighing["log_odds"]?.double.map(exp)
        else { return text + "." }
        return "\(text), at odds of \(odds > 1e6 ? "over a million" : odds.fixed(odds < 10 ? 1 : 0)) to 1."
    }

    fileprivate init(_ text: String) { self.text = text }

    fileprivate init(chose chosen: String, over wanted: String) {
        text = "It called \(chosen) in place of \(wanted)"
        tools = (chosen, wanted)
    }
}

extension Case {
    /// How a result's calls stray from those expected, even if the model found its way in the end.
    package func confusions(in result: CaseResult) -> [Confusion] {
        guard let expected = writtenCalls else { return [] }
        func name(_ call: JSON) -> String { call["name"]?.string ?? "" }
        let isExpected = { (call: JSON) in expected.contains { name($0) == name(call) } }
        guard !expected.isEmpty else {
            return result.calls.prefix(1).map { Confusion("It called \(name($0)) where no call was expected") }
        }
        var strays = result.calls.filter { !isExpected($0) }[...]
        return expected.flatMap { wanted -> [Confusion] in
            let attempts = result.calls.filter { name($0) == name(wanted) }
            guard let first = attempts.first else {
                return [
                    strays.popFirst().map { Confusion(chose: name($0), over: name(wanted)) }
                        ?? Confusion("It never called \(name(wanted))")
                ]
            }
            guard let accepted = wanted["arguments"]?.object,
                !attempts.contains(where: { fits($0["arguments"] ?? [:], .object(accepted)) })
            else {
                // A look at another tool first may be a fair step, but a call that failed was a wrong guess.
                let guess = result.calls.prefix { $0 != first }.first { !isExpected($0) && $0["error"] != nil }
                return guess.map { [Confusion(chose: name($0), over: name(wanted))] } ?? []
            }
            return confusions(among: first["arguments"]?.object ?? [:], of: name(wanted), accepted: accepted)
        }
    }

    private func fits(_ value: JSON, _ wanted: JSON) -> Bool {
        ToolExpectation.value(value, fits: wanted, ignoring: ignoredCharacters)
    }

    private func confusions(among given: JSON.Object, of tool: String, accepted: JSON.Object) -> [Confusion] {
        func choices(_ key: String) -> [JSON] { accepted[key].map(ToolExpectation.choices) ?? [] }
        func accepts(_ key: String, _ value: JSON) -> Bool { choices(key).contains { fits(value, $0) } }
        let wrong: [Confusion] = given.filter { !accepts($0.key, $0.value) }.map { key, value in
            let shown = value.description.excerpt(100)
            if let home = accepted.keys.first(where: { accepts($0, value) && !accepts($0, given[$0] ?? "") }) {
                return Confusion("In \(tool) it gave '\(key)' the value \(shown), which belongs in '\(home)'")
            }
            let wanted = choices(key).first { $0 != "" }.map { "in place of \($0.description.excerpt(100))" }
            return Confusion("In \(tool) it gave '\(key)' the value \(shown) \(wanted ?? "where none was expected")")
        }
        let missing = accepted.keys.filter { given[$0] == nil && !choices($0).contains("") }
        return wrong + missing.map { Confusion("In \(tool) it left out '\($0)'") }
    }
}
