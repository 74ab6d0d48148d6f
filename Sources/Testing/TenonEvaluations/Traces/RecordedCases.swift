package import FoundationEssentials
package import TenonJSON
package import TenonSession

/// A conversation as the lines of a case file: its prompts for a model, and then each call with what it gave.
package struct RecordedCases: Sendable {
    private static var credentialName: Regex<Substring> {
        /(?i)token(?!i[sz])|secret|passw|credential|api.?key|authorization/
    }

    package private(set) var lines: [JSON]

    /// Leaves out `secrets`, and whatever is a credential by the name of its variable or argument, or by its form.
    package init(_ events: [Trace.Event], hiding secrets: [String]) throws {
        let ran = events.filter { $0.kind == .tool && $0.details["refused"] == nil }
        // A tool of the host's own, such as a hand-over, has no source. Nor has any in an earlier release's trace.
        let hasSources = ran.contains { $0.details["source"] != nil }
        let calls = ran.filter { !hasSources || $0.details["source"] != nil }
        let requests = events.filter { $0.kind == .request }
        let questions = requests.filter { $0.details["child"] == nil }.compactMap { $0.details["question"] }
        let prompts = questions.indices.filter { $0 == 0 || questions[$0] != questions[$0 - 1] }.map { questions[$0] }
        guard !calls.isEmpty || !prompts.isEmpty else {
            throw TenonError(.invalidInput, "Nothing was asked or called, so there are no cases to save.")
        }

        var asked = requests.filter { $0.details["child"] != nil }[...]
        lines = calls.map { call in
            // What the tool asked of the model, in its preview or in the call.
            let own = asked.prefix { $0.start < call.start + call.duration }
            asked = asked.dropFirst(own.count)
            let answers = own.compactMap { $0.details["answer"] }
            return [
                "plugin": call.details["source"], "tool": Self.name(of: call), "arguments": call.details["arguments"],
                "ask": answers.isEmpty ? nil : .array(answers),
                "output": call.details["output"], "error": call.details["error"],
            ]
        }
        if !prompts.isEmpty {
            let chosen = calls.filter { $0.details["lookup"] == nil && $0.details["error"] == nil }
            let sources = calls.compactMap { $0.details["source"] }.removingDuplicates(by: \.self)
            let expected: [JSON] = chosen.map {
                ["name": Self.name(of: $0), "arguments": $0.details["arguments"].map(Self.accepting)]
            }
            let triedInVain = chosen.isEmpty && calls.contains { $0.details["lookup"] == nil }
            let line: JSON = [
                "plugin": sources.count > 1 ? .array(sources) : sources.first,
                "prompt": prompts.count > 1 ? .array(prompts) : prompts[0],
                "expected": triedInVain ? nil : .array(expected),
            ]
            lines.insert(line, at: 0)
        }
        let named = ProcessInfo.processInfo.environment.filter {
            $0.key.contains(Self.credentialName) || $0.key.hasSuffix("_KEY")
        }
        let redactor = Redactor(
            secrets: secrets + named.values.filter { $0.count >= 8 } + lines.flatMap { Self.credentials(in: $0) })
        lines = lines.map { Self.scrubbing($0, with: redactor) }
    }

    package var text: String { lines.map { $0.text(.spaced) + "\n" }.joined() }

    /// The lines that one plugin can run by itself.
    package func narrowed(to plugin: String) -> Self {
        var own = self
        own.lines.removeAll { $0["plugin"] ?? .string(plugin) != .string(plugin) }
        return own
    }

    /// Adds the lines to a case file, which need not exist.
    package func append(to url: URL) throws {
        let earlier = url.exists ? try TextFile(url).text : ""
        try File.replace(url, with: earlier + (earlier.utf8.last ?? 0x0A == 0x0A ? "" : "\n") + text)
    }

    private static func name(of call: Trace.Event) -> JSON { call.details["tool"] ?? .string(call.name) }

    /// A value as `expected` writes it, where each member lists the values that it accepts.
    private static func accepting(_ value: JSON) -> JSON {
        switch value {
        case .object(let members): .object(JSON.Object(members.map { ($0.key, [accepting($0.value)]) }))
        case .array(let elements): .array(elements.map(accepting))
        default: value
        }
    }

    private static func credentials(in value: JSON, named name: String = "") -> [String] {
        switch value {
        case .object(let members): members.flatMap { credentials(in: $0.value, named: $0.key) }
        case .array(let elements): elements.flatMap { credentials(in: $0, named: name) }
        case .string(let text) where name.contains(credentialName) && text.count >= 6: [text]
        case .string(let text):
            text.split { !$0.isLetter && !$0.isNumber && !"-_".contains($0) }.filter { $0.count > 18 }.map(String.init)
                .filter { $0.hidingCredentials == .hiddenCredential }
        default: []
        }
    }

    private static func scrubbing(_ value: JSON, with redactor: Redactor) -> JSON {
        switch value {
        case .object(let members): .object(JSON.Object(members.map { ($0.key, scrubbing($0.value, with: redactor)) }))
        case .array(let elements): .array(elements.map { scrubbing($0, with: redactor) })
        case .string(let text): .string(redactor.scrub(text))
        default: value
        }
    }
}
