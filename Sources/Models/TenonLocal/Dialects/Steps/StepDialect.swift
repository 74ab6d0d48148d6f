import TenonEngine
import TenonSession

/// Leads a model of any family through plain steps: a line of thought, and then a call or the answer.
struct StepDialect: Dialect {
    /// In tokens: a thought and a call.
    private static let roomForStep: Int = 512
    /// In tokens.
    private static let longestThought: Int = 80
    /// The logarithm of the odds that a call needs right after a result, since a model is apt to go on when it is done.
    private static let leastOddsAfterResult: Double = 2
    /// Below these odds of a call, before any thought about a result, the model answers at once.
    private static let oddsOfPlainAnswer: Double = -4

    let format: ChatFormat

    func prompts(for assignment: Assignment) throws -> [TokenPrompt] {
        let native = NativeDialect(format: format)
        guard assignment.involvesTools else { return try native.prompts(for: assignment) }
        return try (FirstRound.isDue(for: assignment, in: format) ? native.prompts(for: assignment) : [])
            + [StepPrompts(format: format).prompt(for: assignment)]
    }

    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws {
        guard assignment.involvesTools else {
            return try await NativeDialect(format: format).write(reply, to: assignment, using: generator)
        }
        let opening = try await FirstRound(assignment: assignment, generator: generator).outcome()
        if case .calls(let calls) = opening { return reply.end(with: calls) }

        var start = try StepPrompts(format: format).prompt(for: assignment)
        try generator.begin(start, reserving: Self.roomForStep)
        start = try await Reasoning(level: assignment.reasoningLevel).writeIfDue(reply, after: start, using: generator)
        let (thought, call) =
            opening == .noToolFits
            ? (StepPrompts.unfitThought, nil) : try await step(for: assignment, after: start, using: generator)
        if !thought.isEmpty { reply.appendReasoning(thought) }
        if let call { return reply.end(with: [call]) }

        let label = StepPrompts.answerLabel + (assignment.answerSchema == nil ? "" : "\n")
        // A label may be the user's own text, as in a note that has a login.
        let labels = [StepPrompts.thoughtLabel, StepPrompts.userLabel, StepPrompts.backgroundLabel].filter {
            !assignment.dialogue.text.contains($0)
        }
        try await generator.answer(
            reply, to: assignment, after: prompt(start, with: thought) + format.tokenizer.encode(label), labels: labels)
    }

    /// A thought, and the call that it leads to. With none, it is time to answer.
    private func step(for assignment: Assignment, after start: TokenPrompt, using generator: Generator) async throws
        -> (thought: String, call: Call?)
    {
        func oddsOfCall(after thought: String) async throws -> Double {
            let odds = try await generator.odds(
                of: StepCallSyntax.label, against: StepPrompts.answerLabel, after: prompt(start, with: thought))
            generator.note(thought.isEmpty ? "a call is due without a thought" : "a call is due", odds: odds)
            return odds
        }
        guard !assignment.tools.isEmpty else { return (StepPrompts.lastThought, nil) }
        let last = assignment.dialogue.current.exchanges.last
        let hasResult = last?.isFailure == false
        if assignment.mayAnswer, hasResult, assignment.objection == nil,
            try await oddsOfCall(after: "") < Self.oddsOfPlainAnswer
        {
            return ("", nil)
        }
        let lead = assignment.objection?.thought ?? last.map(StepPrompts.lead) ?? ""
        let thought = try await think(from: lead, after: start, using: generator)
        guard !assignment.callableTools.isEmpty else { return (thought, nil) }
        let least = hasResult && assignment.objection?.invitesCall != true ? Self.leastOddsAfterResult : 0
        if assignment.mayAnswer, try await oddsOfCall(after: thought) <= least { return (thought, nil) }
        let written = try await generator.call(
            in: StepCallSyntax(), for: assignment, after: prompt(start, with: thought))
        return written.map { (thought, $0.call) } ?? (StepPrompts.loopThought, nil)
    }

    /// One line of thought, which begins with `lead`.
    private func think(from lead: String, after start: TokenPrompt, using generator: Generator) async throws -> String {
        let prompt = start + format.tokenizer.encode(StepPrompts.thoughtLabel + (lead.isEmpty ? "" : " \(lead)"))
        let prose = Prose(
            generator.model, stop: .at(["\n", " \(StepCallSyntax.label)", " \(StepPrompts.answerLabel)"]))
        var rest = ""
        try await generator.reasoning(after: prompt) { room in
            _ = try await generator.write(prose, after: prompt, budget: min(Self.longestThought, room)) { rest += $0 }
        }
        let isJoined = lead.isEmpty || rest.first.map(",.:;'".contains) != false
        return lead + (isJoined ? "" : " ") + rest
    }

    private func prompt(_ start: TokenPrompt, with thought: String) -> TokenPrompt {
        thought.isEmpty ? start : start + format.tokenizer.encode("\(StepPrompts.thoughtLabel) \(thought)\n")
    }
}
