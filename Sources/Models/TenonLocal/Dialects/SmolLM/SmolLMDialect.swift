/// The dialect of SmolLM2, which calls a tool whenever it sees one and otherwise refuses.
///
/// The host therefore decides, from the model's probabilities, whether a call is due, and has the answer written
/// under a prompt without tools.
struct SmolLMDialect: Dialect {
    let format: ChatFormat

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        let prompts = SmolLMPrompts(format: format, assignment: assignment)
        return try (assignment.tools.isEmpty ? [] : [prompts.forCalls()]) + [prompts.forAnswer()]
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        let assignment = assignment.insistingIfSentBack
        let prompts = SmolLMPrompts(format: format, assignment: assignment)
        if !assignment.tools.isEmpty {
            let writer = CallListWriter(
                prompt: try prompts.forCalls(), evidence: Evidence(assignment.dialogue.text), generator: generator)
            var planner = CallPlanner(assignment, writer: writer)
            let calls = try await planner.calls()
            guard calls.isEmpty else { return reply.end(with: calls) }
        }
        let prompt = try prompts.forAnswer()
        try generator.begin(prompt)
        try await generator.answer(reply, to: assignment, after: prompt)
    }
}
