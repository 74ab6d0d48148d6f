import TenonEngine

/// Has the model write the parts of one step: its thought, its choice between a call and the answer, and its call.
struct StepWriter {
    /// In tokens.
    private static let longestThought: Int = 80

    let assignment: Assignment
    /// The prompt up to the model's next message.
    let start: TokenPrompt
    let generator: Generator

    private var format: ChatFormat { generator.model.format }

    func prompt(after thought: String) -> TokenPrompt {
        thought.isEmpty ? start : start + format.tokenizer.encode("\(StepPrompts.thoughtLabel) \(thought)\n")
    }

    /// One line of thought, which begins with `lead`.
    func think(from lead: String) async throws -> String {
        let prompt = start + format.tokenizer.encode(StepPrompts.thoughtLabel + (lead.isEmpty ? "" : " \(lead)"))
        let prose = Prose(
            generator.model, stop: .at(["\n", " \(StepCallSyntax.label)", " \(StepPrompts.answerLabel)"]))
        var rest = ""
        try generator.begin(start)
        try await generator.reasoning(after: prompt) { room in
            _ = try await generator.write(prose, after: prompt, budget: min(Self.longestThought, room)) { rest += $0 }
        }
        let isJoined = lead.isEmpty || rest.first.map(",.:;'".contains) != false
        return lead + (isJoined ? "" : " ") + rest
    }

    func oddsOfCall(after thought: String) async throws -> Double {
        let odds = try await generator.odds(
            of: StepCallSyntax.label, against: StepPrompts.answerLabel, after: prompt(after: thought))
        generator.note(thought.isEmpty ? "a call is due without a thought" : "a call is due", odds: odds)
        return odds
    }

    func draft(among tools: [OfferedTool], after thought: String) async throws -> DraftCall? {
        try await generator.draft(in: StepCallSyntax(), among: tools, for: assignment, after: prompt(after: thought))
    }
}
