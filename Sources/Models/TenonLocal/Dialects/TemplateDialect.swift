import TenonEngine
import TenonGrammar
import TenonJSON

/// The dialect of a model that decides for itself, in one conversation, whether to call a tool or to answer.
struct TemplateDialect: Dialect {
    let format: ChatFormat
    let syntax: any CallSyntax
    /// Whether the model's template writes tools, calls and results. If not, they go into the text of its messages.
    var isNative: Bool = true

    var mostTools: Int { 32 }

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] { [try prompt(for: assignment)] }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        var prompt = try prompt(for: assignment)
        try generator.begin(prompt)
        if assignment.reasoningLevel != nil || Reasoning.isOpen(after: prompt, vocabulary: format.vocabulary) {
            prompt = try await Reasoning(level: assignment.reasoningLevel).write(reply, after: prompt, using: generator)
        }
        guard !assignment.tools.isEmpty else {
            return try await generator.answer(reply, schema: assignment.answerSchema, after: prompt)
        }
        if assignment.mayAnswer, let schema = assignment.answerSchema {
            guard try await isCallNext(among: assignment.tools, after: prompt, using: generator) else {
                return try await generator.answer(reply, schema: schema, after: prompt)
            }
        } else if assignment.mayAnswer {
            var words = ""
            let isCall = try await generator.write(Prose(generator.model, stop: syntax.opening), after: prompt) {
                words += $0
                reply.appendAnswer($0)
            }
            guard isCall else { return }
            prompt = prompt + format.tokenizer.encode(words)
        }
        reply.end(with: try await calls(of: assignment.tools, after: prompt, using: generator))
    }

    private func isCallNext(among tools: [OfferedTool], after prompt: TokenPrompt, using generator: Generator)
        async throws -> Bool
    {
        let prose = Prose(generator.model, stop: .onceDecided(syntax.openers(of: tools)))
        return try await generator.write(prose, after: prompt) { _ in }
    }

    /// Writes one call at a time, until the model starts no other or starts to repeat itself.
    private func calls(of tools: [OfferedTool], after start: TokenPrompt, using generator: Generator) async throws
        -> [Call]
    {
        let grammar = try syntax.grammar(for: tools, vocabulary: format.vocabulary)
        var calls: [Call] = []
        var prompt = start
        while true {
            let output = try await generator.write(grammar, after: prompt)
            let call = try syntax.call(from: output.text, tools: tools)
            guard !calls.contains(call) else { return calls }
            calls.append(call)
            prompt = prompt + output.choices.map(\.token)
            guard syntax.allowsParallelCalls, calls.count < Call.mostInRound,
                try await isCallNext(among: tools, after: prompt, using: generator)
            else { return calls }
            prompt = prompt + format.tokenizer.encode("\n")
        }
    }

    private func prompt(for assignment: Assignment) throws -> TokenPrompt {
        let definitions = assignment.tools.map(\.definition)
        let system = Message(
            .system, assignment.dialogue.instructions + (isNative ? "" : Self.note(on: definitions)))
        let turns: [Message] = assignment.dialogue.questions.flatMap { turn in
            [Message(.user, turn.prompt + turn.formatNote)] + turn.steps.flatMap(isNative ? native : spelledOut)
        }
        return try format.prompt(
            [system] + turns, tools: isNative ? definitions : [], thinks: assignment.reasoningLevel != nil,
            stable: assignment.hasShortlist ? [] : [[system]])
    }

    private func native(_ reply: Dialogue.Step) -> [Message] {
        let groups: [[Dialogue.Exchange]] =
            syntax.allowsParallelCalls || reply.exchanges.isEmpty ? [reply.exchanges] : reply.exchanges.map { [$0] }
        return groups.flatMap { exchanges in
            [Message(.assistant, reply.text, reasoning: reply.reasoning, calls: exchanges.map(\.call))]
                + exchanges.map { Message(.tool, $0.report) }
        }
    }

    private func spelledOut(_ reply: Dialogue.Step) -> [Message] {
        guard !reply.exchanges.isEmpty else { return [Message(.assistant, reply.text)] }
        let calls = reply.exchanges.map { JSONCallSyntax.hermes.text(of: $0.call) }
        let results = reply.exchanges.map { "<tool_response>\n\($0.report)\n</tool_response>" }
        return [
            Message(.assistant, reply.text + calls.joined(separator: "\n")),
            Message(.user, results.joined(separator: "\n")),
        ]
    }

    private static func note(on definitions: [JSON]) -> String {
        guard !definitions.isEmpty else { return "" }
        return """


            You can call these tools:
            \(definitions.map { $0.text(.spaced) }.joined(separator: "\n"))

            To call one, write this, and then wait for its result:
            \(JSONCallSyntax.hermes.text(of: Call(name: "tool_name", arguments: ["argument": "value"])))
            When you need no tool, or have the results that you need, answer in plain words.
            """
    }
}
