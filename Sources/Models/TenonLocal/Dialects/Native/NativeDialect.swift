import TenonEngine
import TenonGrammar

/// The dialect of a model that decides for itself, in its own format, whether to call a tool or to answer.
struct NativeDialect: Dialect {
    let format: ChatFormat

    private var syntax: any CallSyntax { format.family.syntax }

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        [try NativePrompts(format: format).prompt(for: assignment)]
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        let assignment = assignment.insistingIfSentBack
        var prompt = try NativePrompts(format: format).prompt(for: assignment)
        try generator.begin(prompt)
        prompt = try await Reasoning(level: assignment.reasoningLevel).writeIfDue(
            reply, after: prompt, using: generator)
        guard !assignment.tools.isEmpty else {
            return try await generator.answer(reply, to: assignment, after: prompt)
        }
        if assignment.mayAnswer, assignment.answerSchema != nil {
            guard try await isCallNext(among: assignment.tools, after: prompt, using: generator) else {
                return try await generator.answer(reply, to: assignment, after: prompt)
            }
        } else if assignment.mayAnswer {
            var words = ""
            let stop = syntax.opening.alsoAt(CallMarkup.spellings(for: assignment.toolNames))
            let isCall = try await generator.write(Prose(generator.model, stop: stop), after: prompt) {
                words += $0
                reply.appendAnswer($0)
            }
            guard isCall else { return }
            prompt = prompt + format.tokenizer.encode(words)
        }
        reply.end(with: try await calls(of: assignment.tools, after: prompt, using: generator))
    }

    /// Writes one call at a time, until the model starts no other, repeats itself or writes one that is not wanted.
    ///
    /// `earlier` are calls that the prompt ends with. They are returned too.
    func calls(
        of tools: [OfferedTool], after start: TokenPrompt, following earlier: [Call] = [], using generator: Generator,
        until isHopeless: (Generator.Output) -> Bool = { _ in false },
        while isWanted: ((Call, Generator.Output) -> Bool)? = nil
    ) async throws -> [Call] {
        let grammar = try syntax.grammar(for: tools, vocabulary: format.vocabulary)
        var calls = earlier
        var prompt = start
        while true {
            if !calls.isEmpty {
                guard syntax.allowsParallelCalls, calls.count < Call.mostInRound,
                    try await isCallNext(among: tools, after: prompt, using: generator)
                else { return calls }
                prompt = prompt + format.tokenizer.encode("\n")
            }
            func isLost(_ output: Generator.Output) -> Bool {
                !calls.isEmpty && (output.isLooping || isHopeless(output))
            }
            let output = try await generator.write(
                grammar, after: prompt, reportsProbabilities: isWanted != nil, until: isLost)
            if isLost(output) { return calls }
            let call = try syntax.call(from: output.text, tools: tools)
            guard !calls.contains(call), isWanted?(call, output) ?? true else { return calls }
            calls.append(call)
            prompt = prompt + output.choices.map(\.token)
        }
    }

    private func isCallNext(among tools: [OfferedTool], after prompt: TokenPrompt, using generator: Generator)
        async throws -> Bool
    {
        let prose = Prose(generator.model, stop: .onceDecided(syntax.openers(of: tools)))
        return try await generator.write(prose, after: prompt) { _ in }
    }
}
