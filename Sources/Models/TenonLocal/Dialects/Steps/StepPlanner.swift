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

    private static let mostTries: Int = 3

    private let writer: StepWriter
    /// The outer optional is empty until the model has been asked.
    private var knownReminder: Reminder??

    private var assignment: Assignment { writer.assignment }
    private var generator: Generator { writer.generator }
    private var exchanges: [Dialogue.Exchange] { assignment.dialogue.current.exchanges }
    private var thresholds: StepThresholds { generator.model.format.family.thresholds }

    init(_ writer: StepWriter) { self.writer = writer }

    mutating func nextStep() async throws -> Step {
        let isSentBack = !assignment.doubtedFigures.isEmpty
        if !isSentBack, try await isPlainlyDone() { return Step(thought: "") }
        var tools = isSentBack ? assignment.insistingIfSentBack.tools : assignment.tools
        var lead = isSentBack ? "I must not guess or work things out in my head, so I will use a tool to" : usualLead
        var heeded: Reminder?
        // A model that goes on looking has forgotten what for.
        if !isSentBack, exchanges.count == 2, let reminder = try await reminder() {
            lead = reminder == .change ? "The results show how things stand. \(reminder.lead)" : reminder.lead
            heeded = reminder
        }
        var repeated: Call?
        for attempt in 1...Self.mostTries {
            var thought = try await writer.think(from: lead)
            let mustCall = !assignment.mayAnswer || (isSentBack && attempt == 1)
            guard !tools.isEmpty else { return Step(thought: thought) }
            if !mustCall, try await !wantsCall(after: &thought, isFirstTry: attempt == 1) {
                guard attempt == 1, let reminder = try await reminder() else { return Step(thought: thought) }
                (lead, heeded) = (reminder.lead, reminder)
                continue
            }
            guard let draft = try await draft(among: tools, after: &thought) else {
                lead = "That call would go on without end. Instead,"
                continue
            }
            let detours = Detours(writer: writer, tools: tools)
            var call = draft.call
            if case .search(let word) = heeded,
                let search = try await detours.search(for: word, insteadOf: call, after: thought)
            {
                call = search
            } else if let look = try await detours.look(before: call) {
                (thought, call) = look
            } else if draft.isGuess, draft.strangers.contains(where: writer.evidence.lacksFigure) {
                let isBaseless = !mustCall && isBaseless(draft)
                if let look = try await detours.look(insteadOf: call, isLastResort: isBaseless) {
                    (thought, call) = look
                } else if isBaseless {
                    generator.note("taken back, as nothing gives its values: \(call.inPython)")
                    generator.noteNearCall()
                    return Step(thought: "\(call.name) needs a value that the user has not given, so I must ask.")
                }
            }

            if let earlier = assignment.earlierResults(of: call).last, assignment.mayAnswer || attempt < Self.mostTries,
                call != repeated || !assignment.mayDiffer(call)
            {
                generator.note("taken back, as a repeat: \(call.inPython)")
                repeated = call
                lead =
                    earlier.isFailure
                    ? "That call failed, and would fail again. Instead,"
                    : "I already have the result of \(call.name). It shows"
            } else if try await !ChangeGate(assignment: assignment, generator: generator).admits(call) {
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
    private mutating func isPlainlyDone() async throws -> Bool {
        guard assignment.mayAnswer, exchanges.last?.isFailure == false,
            try await writer.oddsOfCall(after: "") < thresholds.plainAnswer
        else { return false }
        return try await reminder() == nil
    }

    /// Left to itself, the model restates the question and overlooks what has just come back.
    private var usualLead: String { exchanges.last.map { $0.isFailure ? "The error" : "The result" } ?? "" }

    private mutating func reminder() async throws -> Reminder? {
        if let knownReminder { return knownReminder }
        let reminder = try await Reminder(for: assignment, using: generator)
        knownReminder = reminder
        return reminder
    }

    /// The first change after a look is written again, with its kind in mind.
    private mutating func draft(among tools: [OfferedTool], after thought: inout String) async throws -> DraftCall? {
        let draft = try await writer.draft(among: tools, after: thought)
        guard let call = draft?.call, assignment.changesState(call), !exchanges.isEmpty,
            !exchanges.contains(where: { assignment.changesState($0.call) }), try await reminder() == .change,
            let addition = try await ChangeKind.asked(in: assignment, using: generator).thought
        else { return draft }
        thought += " \(addition)"
        return try await writer.draft(among: tools, after: thought)
    }

    /// Whether a number was made up before any result could suggest it. Text is exempt, as a formula has constants.
    private func isBaseless(_ draft: DraftCall) -> Bool {
        assignment.dialogue.questions.allSatisfy(\.exchanges.isEmpty)
            && draft.strangers.contains { $0.string == nil && writer.evidence.lacksFigure(of: $0) }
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
        let prior = thresholds.weightOfToolCount * log(Double(assignment.tools.count))
        return try await odds + opinion.oddsOfCall() + prior >= thresholds.jointFirstCall
    }
}
