import TenonEngine

/// The dialect of a model that decides for itself, in its own format, whether to call a tool or to answer.
struct NativeDialect: Dialect {
    /// The logarithm of the probability that a further call of another tool must keep, over all of its tokens.
    private static let leastCertainty: Double = -3

    let format: ChatFormat

    private var syntax: any CallSyntax { format.family.syntax }

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        [try NativePrompts(format: format).prompt(for: assignment)]
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        var prompt = try NativePrompts(format: format).prompt(for: assignment)
        try generator.begin(prompt)
        prompt = try await Reasoning(level: assignment.reasoningLevel).writeIfDue(
            reply, after: prompt, using: generator)
        guard !assignment.callableTools.isEmpty else {
            return try await generator.answer(reply, to: assignment, after: prompt)
        }
        if assignment.mayAnswer, assignment.answerSchema != nil {
            guard try await isCallNext(among: assignment.callableTools, after: prompt, using: generator) else {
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
        let calls = try await calls(for: assignment, after: prompt, using: generator)
        guard !calls.isEmpty else { throw Generator.CutOff() }
        reply.end(with: calls)
    }

    /// Writes one call at a time, until the model starts no other or repeats itself. There are none if the first loops.
    func calls(for assignment: Assignment, after start: TokenPrompt, using generator: Generator) async throws -> [Call]
    {
        guard let first = try await generator.call(in: syntax, for: assignment, after: start) else { return [] }
        var calls = [first.call]
        var prompt = start + first.tokens
        while syntax.allowsParallelCalls, calls.count < Call.mostInRound,
            try await isCallNext(among: assignment.callableTools, after: prompt, using: generator)
        {
            prompt = prompt + format.tokenizer.encode("\n")
            // A call of another tool may need the first one's result. The model is then unsure, and it waits for a round.
            let next = try await generator.call(in: syntax, for: assignment, after: prompt) {
                $0.logProbability < Self.leastCertainty && !$0.text.contains(first.call.name)
            }
            guard let next, !calls.contains(next.call) else { break }
            calls.append(next.call)
            prompt = prompt + next.tokens
        }
        return calls
    }

    private func isCallNext(among tools: [OfferedTool], after prompt: TokenPrompt, using generator: Generator)
        async throws -> Bool
    {
        let prose = Prose(generator.model, stop: .onceDecided(syntax.openers(of: tools)))
        return try await generator.write(prose, after: prompt) { _ in }
    }
}
