import TenonEngine

/// A conversation's first calls, in the format that the model was trained on.
///
/// With tools that come bare, as a client's own do, it writes them better there than in steps, and several at once.
struct FirstRound {
    enum Outcome: Equatable {
        case calls([Call])
        case noToolFits
        /// The model is not set on a call, so steps decide.
        case open
    }

    /// A tool whose odds of fitting are below even is still called if they add up to this with the odds of a call.
    private static let leastJointOdds: Double = -1

    let assignment: Assignment
    let generator: Generator

    /// A change, a plugin's instructions or an example all call for a thought first.
    static func isDue(for assignment: Assignment, in format: ChatFormat) -> Bool {
        format.family.policy == .steps && assignment.reasoningLevel == nil && assignment.objection == nil
            && assignment.dialogue.questions.allSatisfy(\.exchanges.isEmpty)
            && assignment.tools.allSatisfy { !$0.changesState && $0.advice.isEmpty && $0.workedExamples.isEmpty }
    }

    func outcome() async throws -> Outcome {
        let format = generator.model.format
        guard Self.isDue(for: assignment, in: format) else { return .open }
        let prompt = try NativePrompts(format: format).prompt(for: assignment)
        // Definitions in JSON are longer than signatures, and may not fit where those do.
        guard (try? generator.begin(prompt)) != nil else { return .open }
        if assignment.mayAnswer {
            let opener = format.tokenizer.encode(trusted: format.family.syntax.opening.texts[0])[0]
            let odds = try await generator.odds(of: opener, after: prompt)
            generator.note("a call is due in the model's own format", odds: odds)
            let least = min(Self.leastJointOdds - odds, 0)
            if try await ToolFit.isRuledOut(in: assignment, below: least, using: generator) { return .noToolFits }
            guard odds > 0 else { return .open }
        }
        let calls = try await NativeDialect(format: format).calls(for: assignment, after: prompt, using: generator)
        return calls.isEmpty ? .open : .calls(calls)
    }
}
