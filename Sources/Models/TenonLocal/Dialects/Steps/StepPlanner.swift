import Glibc
import TenonEngine
import TenonJSON

/// Has a model think and then choose, and takes a step back if its call guesses, would be wasted or was not asked for.
///
/// A step that is taken back never reaches the transcript. The next try starts with a thought of the host's.
struct StepPlanner {
    /// A thought and the calls that it led to. With none, it is time to answer.
    struct Step {
        let thought: String
        var calls: [Call] = []
    }

    private static let changeLead: String = "The user asked for a change, and no call has made it yet. So I must"
    private static let mostTries: Int = 3
    /// In tokens.
    private static let longestThought: Int = 80

    let assignment: Assignment
    /// The prompt up to the model's next message.
    let start: TokenPrompt
    let generator: Generator

    private var format: ChatFormat { generator.model.format }
    private var gate: ChangeGate { ChangeGate(assignment: assignment, generator: generator) }
    private var thresholds: StepThresholds { format.family.thresholds }
    private var evidence: Evidence { Evidence(assignment.dialogue.text + "\n" + assignment.advice) }

    func prompt(after thought: String) -> TokenPrompt {
        thought.isEmpty ? start : start + format.tokenizer.encode("\(StepPrompts.thoughtLabel) \(thought)\n")
    }

    func nextStep() async throws -> Step {
        let isSentBack = !assignment.doubtedFigures.isEmpty
        if !isSentBack, try await isPlainlyDone() { return Step(thought: "") }
        var tools = isSentBack ? assignment.insistingIfSentBack.tools : assignment.tools
        var lead = isSentBack ? "I must not guess or work things out in my head, so I will use a tool to" : usualLead
        // A model that goes on looking has forgotten what for.
        if !isSentBack, assignment.dialogue.current.exchanges.count == 2, let reminder = try await reminder() {
            lead = reminder == Self.changeLead ? "The results show how things stand. \(reminder)" : reminder
        }
        var repeated: Call?
        for attempt in 1...Self.mostTries {
            var thought = try await think(from: lead)
            let mustCall = !assignment.mayAnswer || (isSentBack && attempt == 1)
            guard !tools.isEmpty else { return Step(thought: thought) }
            if !mustCall, try await !wantsCall(after: &thought, isFirstTry: attempt == 1) {
                guard attempt == 1, let reminder = try await reminder() else { return Step(thought: thought) }
                lead = reminder
                continue
            }
            guard var draft = try await draft(among: tools, after: thought) else {
                lead = "That call would go on without end. Instead,"
                continue
            }
            if changesBlindly(draft.call), let look = try await look(before: draft.call, among: tools) {
                (thought, draft) = look
            } else if guessesFigures(draft) {
                if let look = try await look(insteadOf: draft.call, among: tools) {
                    (thought, draft) = look
                } else if !mustCall, isBaseless(draft) {
                    generator.note("taken back, as nothing gives its values: \(draft.call.inPython)")
                    generator.noteNearCall()
                    return Step(thought: "\(draft.call.name) needs a value that the user has not given, so I must ask.")
                }
            }
            let call = draft.call
            if let earlier = assignment.earlierResults(of: call).last, assignment.mayAnswer || attempt < Self.mostTries,
                call != repeated || !mayDiffer(call)
            {
                generator.note("taken back, as a repeat: \(call.inPython)")
                repeated = call
                lead =
                    earlier.isFailure
                    ? "That call failed, and would fail again. Instead,"
                    : "I already have the result of \(call.name). It shows"
            } else if try await !gate.admits(call) {
                generator.note("taken back, as a change that was not asked for: \(call.inPython)")
                tools.removeAll(where: \.changesState)
                lead = "The user asked for no change, so I must only"
            } else {
                return Step(
                    thought: thought,
                    calls: try await SecondOpinion(assignment, generator: generator)?.calls(from: call) ?? [call])
            }
        }
        return Step(thought: "No other call will help, so I must answer with what the results show.")
    }

    /// Whether a result so clearly ends the task that the answer needs no thought.
    private func isPlainlyDone() async throws -> Bool {
        guard assignment.mayAnswer, assignment.dialogue.current.exchanges.last?.isFailure == false else { return false }
        let odds = try await generator.odds(of: StepCallSyntax.label, against: StepPrompts.answerLabel, after: start)
        generator.note("a call is due without a thought", odds: odds)
        guard odds < thresholds.plainAnswer else { return false }
        return try await reminder() == nil
    }

    /// Left to itself, the model restates the question and overlooks what has just come back.
    private var usualLead: String {
        assignment.dialogue.current.exchanges.last.map { $0.isFailure ? "The error" : "The result" } ?? ""
    }

    /// How the next thought starts, if the model is about to answer with its work undone.
    private func reminder() async throws -> String? {
        if try await gate.isChangeOwed() {
            return Self.changeLead
        }
        return try await PrivateQuestion.reminder(for: assignment, using: generator)
    }

    private func guessesFigures(_ draft: DraftCall) -> Bool {
        draft.isGuess && draft.strangers.contains(where: evidence.lacksFigure)
    }

    /// Whether a number was made up before any result could suggest it. Text is exempt, as a formula has constants.
    private func isBaseless(_ draft: DraftCall) -> Bool {
        assignment.dialogue.questions.allSatisfy(\.exchanges.isEmpty)
            && draft.strangers.contains { $0.string == nil && evidence.lacksFigure(of: $0) }
    }

    /// A call of another tool that could find the figures which a call guessed, if the model can think of one.
    private func look(insteadOf guess: Call, among tools: [OfferedTool]) async throws -> (String, DraftCall)? {
        guard tools.contains(where: { $0.name != guess.name && !$0.changesState }) else { return nil }
        let thought = try await think(
            from: "I do not have the values for \(guess.name) yet, and must not guess. First I must")
        guard let draft = try await draft(among: tools, after: thought), draft.call.name != guess.name, !draft.isGuess,
            !assignment.changesState(draft.call)
        else { return nil }
        generator.note("taken back, as a guess: \(guess.inPython)")
        return (thought, draft)
    }

    /// Whether a call would change things before anything was looked up, with a value that the user did not spell out.
    private func changesBlindly(_ call: Call) -> Bool {
        let said = assignment.dialogue.text + "\n" + assignment.advice
        return assignment.changesState(call) && assignment.mayAnswer && assignment.dialogue.current.exchanges.isEmpty
            && (call.arguments.object?.values ?? []).compactMap(\.string).contains { !$0.isQuoted(in: said) }
    }

    /// A call that shows how things stand before they are changed, if there is a tool for that.
    private func look(before change: Call, among tools: [OfferedTool]) async throws -> (String, DraftCall)? {
        let readers = tools.filter { !$0.changesState }
        guard !readers.isEmpty else { return nil }
        let thought = try await think(
            from: "Before I change anything, I must find where it is and what it says now, so I will search")
        guard try await oddsOfCall(after: thought) > 0, let draft = try await draft(among: readers, after: thought)
        else { return nil }
        generator.note("put off until something has been looked up: \(change.inPython)")
        return (thought, draft)
    }

    /// Whether a call that the model insists on may give something new, as a die does. It gets one more chance to.
    private func mayDiffer(_ call: Call) -> Bool {
        let earlier = assignment.earlierResults(of: call)
        return !assignment.changesState(call) && !earlier.contains(where: \.isFailure)
            && Set(earlier.map(\.output)).count == earlier.count
    }

    /// One line of thought, which begins with `lead`.
    private func think(from lead: String) async throws -> String {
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

    private func oddsOfCall(after thought: String) async throws -> Double {
        let odds = try await generator.odds(
            of: StepCallSyntax.label, against: StepPrompts.answerLabel, after: prompt(after: thought))
        generator.note("a call is due", odds: odds)
        return odds
    }

    private func wantsCall(after thought: inout String, isFirstTry: Bool) async throws -> Bool {
        let hasResult = assignment.dialogue.current.exchanges.last?.isFailure == false
        var odds = try await oddsOfCall(after: thought)
        if hasResult, isFirstTry, thresholds.doubt.contains(odds) {
            thought = try await think(from: "\(thought) The question asks")
            odds = try await oddsOfCall(after: thought)
        }
        if odds > thresholds.nearCall { generator.noteNearCall() }
        guard isFirstTry, odds > thresholds.firstCall, let opinion = try SecondOpinion(assignment, generator: generator)
        else {
            return odds > (hasResult ? thresholds.callAfterResult : 0)
        }
        let prior = thresholds.weightOfToolCount * log(Double(assignment.tools.count))
        return try await odds + opinion.oddsOfCall() + prior >= thresholds.jointFirstCall
    }

    /// There is none if the model falls into a loop, as it does when it has nothing to fill a list with.
    private func draft(among tools: [OfferedTool], after thought: String) async throws -> DraftCall? {
        let syntax = StepCallSyntax()
        let grammar = try syntax.grammar(for: tools, vocabulary: format.vocabulary)
        let output = try await generator.write(
            grammar, after: prompt(after: thought), reportsProbabilities: true,
            until: { assignment.mayAnswer && $0.isLooping })
        if assignment.mayAnswer, output.isLooping {
            generator.note("taken back, as a loop: \(output.text.prefix(80))")
            return nil
        }
        let call = try syntax.call(from: output.text, tools: tools)
        let draft = DraftCall(call, of: tools, in: output, evidence: evidence, vocabulary: format.vocabulary)
        if draft.call != call { generator.note("guessed options are left out of \(call.inPython)") }
        return draft
    }
}
