import TenonJSON

/// Calls that only read, to make in place of one that is premature or leads nowhere.
struct Detours {
    /// How many more tools are tried for a call that has a word in it.
    private static let mostOtherTools: Int = 2

    let writer: StepWriter
    let tools: [OfferedTool]

    private var assignment: Assignment { writer.assignment }
    private var generator: Generator { writer.generator }
    private var readers: [OfferedTool] { tools.filter { !$0.changesState } }

    /// A call that shows how things stand, if a first call would change them blindly.
    func look(before change: Call) async throws -> (thought: String, call: Call)? {
        guard assignment.changesState(change), assignment.mayAnswer, assignment.dialogue.current.exchanges.isEmpty,
            !readers.isEmpty, try await isBlind(change)
        else { return nil }
        let subject = try await KeyWord.find(in: assignment, using: generator).map { " for \($0)" } ?? ""
        let thought = try await writer.think(
            from: "Before I change anything, I must find where it is and what it says now, so I will search\(subject)")
        guard try await writer.oddsOfCall(after: thought) > 0,
            let draft = try await writer.draft(among: readers, after: thought)
        else { return nil }
        generator.note("put off until something has been looked up: \(change.inPython)")
        return (thought, draft.call)
    }

    /// Whether a change has a text that the user did not spell out.
    private func isBlind(_ change: Call) async throws -> Bool {
        // One text for two arguments stands in for one that is not known.
        guard Set(change.texts).count == change.texts.count else { return true }
        let strangers = change.texts.filter { !$0.isQuoted(in: assignment.dialogue.text) }
        guard strangers.allSatisfy({ $0.isQuoted(in: assignment.advice) }) else { return true }
        // A plugin's instructions may tell where a new entry belongs, but not where an old one is.
        guard !strangers.isEmpty else { return false }
        return try await ChangeKind.asked(in: assignment, using: generator) == .alter
    }

    /// A call of another tool that could find the figures which a call guessed, if the model can think of one.
    ///
    /// As a last resort, the model may not choose the same tool again.
    func look(insteadOf guess: Call, isLastResort: Bool) async throws -> (thought: String, call: Call)? {
        let others = readers.filter { $0.name != guess.name }
        guard !others.isEmpty else { return nil }
        let thought = try await writer.think(
            from: "I do not have the values for \(guess.name) yet, and must not guess. First I must")
        guard let draft = try await writer.draft(among: isLastResort ? others : tools, after: thought),
            others.contains(where: { $0.name == draft.call.name }), !draft.isGuess
        else { return nil }
        generator.note("taken back, as a guess: \(guess.inPython)")
        return (thought, draft.call)
    }

    /// A call that could find a word, if the model set out to search for that word and its call has no trace of it.
    func search(for word: String, insteadOf call: Call, after thought: String) async throws -> Call? {
        func has(_ call: Call) -> Bool { Evidence(call.arguments.text()).contains(.string(word)) }
        guard !has(call) else { return nil }

        var others = readers.filter { $0.name != call.name }
        for _ in 0..<Self.mostOtherTools where !others.isEmpty {
            guard let other = try await writer.draft(among: others, after: thought)?.call else { break }
            if has(other) {
                generator.note("taken back, as no search for \(word): \(call.inPython)")
                return other
            }
            others.removeAll { $0.name == other.name }
        }
        guard let widerCall else { return nil }
        generator.note("taken back for a wider call, as no search for \(word): \(call.inPython)")
        return widerCall
    }

    /// An earlier call without its options, since a limit or a filter may have hidden what was sought.
    private var widerCall: Call? {
        let made = assignment.dialogue.current.exchanges.map(\.call)
        return made.lazy.compactMap { call -> Call? in
            guard let schema = readers.first(where: { $0.name == call.name })?.parameters,
                var arguments = call.arguments.object
            else { return nil }
            let required = schema["required"]?.array ?? []
            for (key, value) in arguments
            where !required.contains(.string(key)) && schema["properties"]?[key]?["default"] != value {
                arguments[key] = nil
            }
            return schema.accepts(.object(arguments)) ? Call(name: call.name, arguments: .object(arguments)) : nil
        }.first { !made.contains($0) }
    }
}
