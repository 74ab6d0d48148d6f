import TenonEngine
import TenonGrammar
import TenonSession

/// The dialect of SmolLM2, which learnt to turn a question into one list of calls, and to chat.
///
/// So it gets one round, and another after a failure. The answer is written under a prompt without tools.
struct SmolLMDialect: Dialect {
    let format: ChatFormat

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        let prompts = SmolLMPrompts(format: format, assignment: assignment)
        return try (assignment.tools.isEmpty ? [] : [prompts.forCalls()]) + [prompts.forAnswer()]
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        let prompts = SmolLMPrompts(format: format, assignment: assignment)
        if mayCall(in: assignment) {
            let prompt = try prompts.forCalls()
            try generator.begin(prompt)
            let opener = format.tokenizer.encode(SmolLMPrompts.callsStart)[0]
            let odds = assignment.mayAnswer ? try await generator.odds(of: opener, after: prompt) : .infinity
            if assignment.mayAnswer { generator.note("a call is due", odds: odds) }
            let calls = odds > 0 ? try await calls(for: assignment, after: prompt, using: generator) : []
            guard calls.isEmpty else { return reply.end(with: calls) }
        }
        let prompt = try prompts.forAnswer()
        try generator.begin(prompt)
        try await generator.answer(reply, to: assignment, after: prompt)
    }

    private func mayCall(in assignment: Assignment) -> Bool {
        guard assignment.mayAnswer, !assignment.callableTools.isEmpty else { return !assignment.mayAnswer }
        let last = assignment.dialogue.current.steps.last?.exchanges.filter { !$0.isLookup } ?? []
        return assignment.objection?.invitesCall ?? (last.isEmpty || last.contains(where: \.isFailure))
    }

    /// Writes each call with the comma or bracket after it, since one token often spans both.
    private func calls(for assignment: Assignment, after start: TokenPrompt, using generator: Generator) async throws
        -> [Call]
    {
        let tools = assignment.callableTools
        let element = try JSONCallSyntax.element.grammar(for: tools, vocabulary: format.vocabulary)
        var calls: [Call] = []
        var prompt = start
        while calls.count < Call.mostInRound {
            let lead = calls.isEmpty ? SmolLMPrompts.callsStart : " "
            let output = try await generator.write(
                .sequence([.literal(lead), element, .choice([",", .literal(SmolLMPrompts.callsEnd)])]), after: prompt,
                cutsLoops: assignment.mayAnswer || !calls.isEmpty)
            guard let output else { break }
            let goesOn = output.text.hasSuffix(",")
            let text = output.text.dropFirst(lead.count).dropLast(goesOn ? 1 : SmolLMPrompts.callsEnd.count)
            let call = try JSONCallSyntax.element.call(from: String(text), tools: tools)
            guard !calls.contains(call) else { break }
            if assignment.weighsTools {
                try await generator.weigh(call.name, against: tools.map(\.name), in: output, after: prompt)
            }
            calls.append(call)
            guard goesOn else { break }
            prompt = prompt + output.tokens
        }
        return calls
    }
}
