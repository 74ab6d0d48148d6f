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

    /// What is to become of a call.
    private enum Verdict {
        case make(Call, thought: String)
        /// The next try's thought starts with the lead.
        case takeBack(lead: String)
        case answer(thought: String)
    }

    private static let mostTries: Int = 3
    static let unfitThought: String =
        "None of my tools is made for this. Unless it is general knowledge, I must say that I cannot tell."

    private let writer: StepWriter
    /// The outer optional is empty until the model has been asked.
    private var knownReminder: Reminder??
    /// The reminder that the latest thought began with.
    private var heeded: Reminder?
    private var tools: [OfferedTool]
    private var repeated: Call?
    private var hasRefusedChange: Bool = false

    private var assignment: Assignment { writer.assignment }
    private var generator: Generator { writer.generator }
    private var exchanges: [Dialogue.Exchange] { assignment.dialogue.current.exchanges }
    private var thresholds: StepThresholds { generator.model.format.family.thresholds }

    init(_ writer: StepWriter) {
        self.writer = writer
        tools = writer.assignment.insistingIfSentBack.tools
    }

    mutating func nextStep() async throws -> Step {
        let isSentBack = !assignment.doubtedFigures.isEmpty
        if !isSentBack, try await isPlainlyDone() { return Step(thought: "") }
        if !isSentBack, let calls = try await SecondOpinion.plainCalls(for: assignment, using: generator) {
            return Step(thought: "", calls: calls)
        }
        var lead =
            isSentBack
            ? "I must not guess or work things out in my head, so I will use a tool to" : try await firstLead()
        for attempt in 1...Self.mostTries {
            var thought = try await writer.think(from: lead)
            let mustCall = !assignment.mayAnswer || (isSentBack && attempt == 1)
            guard !tools.isEmpty else { return answer(after: thought) }
            if !mustCall, try await !wantsCall(after: &thought, isFirstTry: attempt == 1) {
                guard attempt == 1, let reminder = try await reminder() else { return answer(after: thought) }
                (lead, heeded) = (reminder.lead, reminder)
                continue
            }
            switch try await verdict(onCallAfter: thought, mustCall: mustCall, isLastTry: attempt == Self.mostTries) {
            case .make(let call, let thought):
                return Step(
                    thought: thought,
                    calls: try await SecondOpinion(assignment, generator: generator)?.calls(from: call) ?? [call])
            case .takeBack(let next): lead = next
            case .answer(let thought): return answer(after: thought)
            }
        }
        return answer(after: "No other call will help, so I must answer with what the results show.")
    }

    /// A model whose change was refused is apt to report it as made.
    private func answer(after thought: String) -> Step {
        let isUnchanged = hasRefusedChange && assignment.changes.isEmpty
        return Step(
            thought: isUnchanged
                ? "I have changed nothing. I must tell how things stand, and ask whether the user wants a change."
                : thought)
    }

    /// Has the model write a call, and puts a detour in its place where that is due.
    private mutating func verdict(onCallAfter thought: String, mustCall: Bool, isLastTry: Bool) async throws -> Verdict
    {
        var thought = thought
        guard let draft = try await draft(after: &thought) else {
            return .takeBack(lead: "That call would go on without end. Instead,")
        }
        let detours = Detours(writer: writer, tools: tools)
        var call = draft.call
        if case .search(let word) = heeded,
            let search = try await detours.search(for: word, insteadOf: call, after: thought)
        {
            call = search
        } else if let look = try await detours.look(before: call) {
            (thought, call) = look
        } else if draft.isGuess, draft.strangers.contains(where: assignment.evidence.lacksFigure) {
            let isBaseless = !mustCall && isBaseless(draft)
            if let look = try await detours.look(insteadOf: call, isLastResort: isBaseless) {
                (thought, call) = look
            } else if isBaseless {
                generator.note("taken back, as nothing gives its values: \(call.inPython)")
                generator.noteNearCall()
                return .answer(thought: "\(call.name) needs a value that the user has not given, so I must ask.")
            }
        }
        return try await objection(to: call, isLastTry: isLastTry).map(Verdict.takeBack)
            ?? .make(call, thought: thought)
    }

    /// How the next thought starts, if a call is a repeat or a change that was not asked for.
    private mutating func objection(to call: Call, isLastTry: Bool) async throws -> String? {
        if let earlier = assignment.earlierResults(of: call).last, assignment.mayAnswer || !isLastTry,
            call != repeated || !assignment.mayDiffer(call)
        {
            generator.note("taken back, as a repeat: \(call.inPython)")
            repeated = call
            return earlier.isFailure
                ? "That call failed, and would fail again. Instead,"
                : "I already have the result of \(call.name). It shows"
        }
        guard try await !ChangeGate(assignment: assignment, generator: generator).admits(call) else { return nil }
        generator.note("taken back, as a change that was not asked for: \(call.inPython)")
        tools.removeAll(where: \.changesState)
        hasRefusedChange = true
        return "The user asked for no change, so I must only"
    }

    /// Whether a result so clearly ends the task that the answer needs no thought.
    private mutating func isPlainlyDone() async throws -> Bool {
        guard assignment.mayAnswer, exchanges.last?.isFailure == false,
            try await writer.oddsOfCall(after: "") < thresholds.plainAnswer
        else { return false }
        return try await reminder() == nil
    }

    private mutating func firstLead() async throws -> String {
        // A model that goes on looking has forgotten what for.
        if assignment.dialogue.current.steps.count(where: { !$0.exchanges.isEmpty }) == 2,
            let reminder = try await reminder()
        {
            heeded = reminder
            return reminder == .change ? "The results show how things stand. \(reminder.lead)" : reminder.lead
        }
        // Left to itself, the model restates the question and overlooks what has just come back.
        return exchanges.last.map { $0.isFailure ? "The error" : "The result" } ?? ""
    }

    private mutating func reminder() async throws -> Reminder? {
        if let knownReminder { return knownReminder }
        let reminder = try await Reminder.due(in: assignment, using: generator)
        knownReminder = reminder
        return reminder
    }

    /// The first change after a look is written again, with its kind in mind.
    private mutating func draft(after thought: inout String) async throws -> DraftCall? {
        let draft = try await writer.draft(among: tools, after: thought)
        guard let call = draft?.call, assignment.changesState(call), !exchanges.isEmpty,
            assignment.changes.isEmpty, try await reminder() == .change,
            let addition = try await ChangeKind.asked(in: assignment, using: generator).thought
        else { return draft }
        thought += " \(addition)"
        return try await writer.draft(among: tools, after: thought)
    }

    /// Whether a number was made up before any result could suggest it. Text is exempt, as a formula has constants.
    private func isBaseless(_ draft: DraftCall) -> Bool {
        assignment.dialogue.questions.allSatisfy(\.exchanges.isEmpty)
            && draft.strangers.contains { $0.string == nil && assignment.evidence.lacksFigure(of: $0) }
    }

    private func wantsCall(after thought: inout String, isFirstTry: Bool) async throws -> Bool {
        let hasResult = exchanges.last?.isFailure == false
        var odds = try await writer.oddsOfCall(after: thought)
        if hasResult, isFirstTry, thresholds.doubt.contains(odds) {
            thought = try await writer.think(from: "\(thought) The question asks")
            odds = try await writer.oddsOfCall(after: thought)
        }
        if odds > thresholds.nearCall { generator.noteNearCall() }
        guard isFirstTry, odds > thresholds.firstCall, let opinion = try SecondOpinion(assignment, generator: generator)
        else {
            return odds > (hasResult ? thresholds.callAfterResult : 0)
        }
        guard try await !opinion.favorsCall(oddsInSteps: odds) else { return true }
        // After a thought that leads to a call, the model would answer as though it had made one.
        if odds > 0 { thought = Self.unfitThought }
        return false
    }
}
