import TenonEngine

/// Leads a model of any family through plain steps, in which it must choose between a call and the answer.
struct StepDialect: Dialect {
    /// In tokens: two thoughts and a call.
    private static let roomForStep: Int = 512

    let format: ChatFormat

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        guard assignment.involvesTools else { return try NativeDialect(format: format).prompts(for: assignment) }
        let opinion =
            SecondOpinion.isAvailable(for: assignment, in: format)
            ? try NativeDialect(format: format).prompts(for: assignment) : []
        return [try StepPrompts(format: format).prompt(for: assignment)] + opinion
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        guard assignment.involvesTools else {
            return try await NativeDialect(format: format).write(reply, to: assignment, using: generator)
        }
        var start = try StepPrompts(format: format).prompt(for: assignment)
        try generator.begin(start, reserving: Self.roomForStep)
        start = try await Reasoning(level: assignment.reasoningLevel).writeIfDue(reply, after: start, using: generator)
        let writer = StepWriter(assignment: assignment, start: start, generator: generator)
        var planner = StepPlanner(writer)
        let step = try await planner.nextStep()
        if !step.thought.isEmpty { reply.appendReasoning(step.thought) }
        guard step.calls.isEmpty else { return reply.end(with: step.calls) }
        if assignment.answerSchema != nil {
            let prompt = writer.prompt(after: step.thought) + format.tokenizer.encode(StepPrompts.answerLabel + "\n")
            return try await generator.answer(reply, to: assignment, after: prompt)
        }
        var prompt = writer.prompt(after: step.thought) + format.tokenizer.encode(StepPrompts.answerLabel)
        if let findings = Findings(of: assignment, isPlainlyDone: step.thought.isEmpty) {
            generator.note("the answer is written from the results alone")
            prompt = try findings.prompt(in: format)
            try generator.begin(prompt)
        }
        // A label may be the user's own text, as in a note that has a login.
        let labels = [StepPrompts.thoughtLabel, StepPrompts.userLabel].filter { !assignment.dialogue.text.contains($0) }
        try await generator.answer(reply, to: assignment, after: prompt, labels: labels)
    }
}
