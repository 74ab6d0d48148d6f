import Glibc
import TenonEngine
import TenonJSON

/// What the model makes of a question in the format that it was trained on, before there is any result.
///
/// There it is better than in steps at two things: declining when no tool fits, and making several calls at once.
struct SecondOpinion {
    private var assignment: Assignment
    private let prompt: TokenPrompt
    private let generator: Generator

    private var format: ChatFormat { generator.model.format }
    private var thresholds: StepThresholds { format.family.thresholds }
    private var prior: Double { thresholds.weightOfToolCount * log(Double(assignment.tools.count)) }

    /// Only a family that was measured in steps is consulted.
    static func isAvailable(for assignment: Assignment, in format: ChatFormat) -> Bool {
        format.family.policy == .steps && assignment.dialogue.questions.allSatisfy(\.exchanges.isEmpty)
    }

    init?(_ assignment: Assignment, generator: Generator) throws {
        guard Self.isAvailable(for: assignment, in: generator.model.format) else { return nil }
        self.assignment = assignment
        self.assignment.reasoningLevel = nil
        self.generator = generator
        prompt = try NativePrompts(format: generator.model.format).prompt(for: self.assignment)
        // Definitions in JSON are longer than signatures, and may not fit where those do.
        guard (try? generator.begin(prompt)) != nil else { return nil }
    }

    /// The logarithm of the odds that its reply starts with a call.
    private func oddsOfCall() async throws -> Double {
        let opener = format.tokenizer.encode(trusted: format.family.syntax.opening.texts[0])[0]
        let odds = try await generator.odds(of: opener, after: prompt)
        generator.note("a call is due in the model's own format", odds: odds)
        return odds
    }

    /// Whether a first call is due, given its odds in steps.
    func favorsCall(oddsInSteps: Double) async throws -> Bool {
        let odds = try await oddsOfCall()
        guard let fit = ToolFit(assignment, generator: generator) else {
            return oddsInSteps + odds + prior >= thresholds.jointFirstCall
        }
        return try await fit.reaches(oddsInSteps > 0 ? leastFit(beside: odds) : 0)
    }

    /// The first round as the model writes it in its own format, if its few tools only read, and it is sure and guesses nothing.
    static func plainCalls(for assignment: Assignment, using generator: Generator) async throws -> [Call]? {
        guard assignment.reasoningLevel == nil, isAvailable(for: assignment, in: generator.model.format) else {
            return nil
        }
        var assignment = assignment
        if !assignment.favorites.isEmpty {
            // The rest of a shortlist is there for later steps, and would only mislead the model here.
            assignment.tools = assignment.favorites
            let least = generator.model.format.family.thresholds.fittingFavorite
            assignment.tools = try await ToolFit(assignment, generator: generator)?.tools(reaching: least) ?? []
        }
        guard !assignment.tools.contains(where: \.changesState),
            let fit = ToolFit(assignment, generator: generator),
            let opinion = try SecondOpinion(assignment, generator: generator),
            let call = try await opinion.plainCall(given: fit)
        else { return nil }
        generator.note("the first call is written in the model's own format")
        return try await opinion.calls(from: call)
    }

    private func plainCall(given fit: ToolFit) async throws -> Call? {
        let odds = try await oddsOfCall()
        guard odds >= thresholds.plainFirstCall, try await fit.reaches(leastFit(beside: odds)) else { return nil }
        do {
            let draft = try await generator.draft(
                in: format.family.syntax, among: assignment.tools, for: assignment, after: prompt)
            return draft?.isGuess == false ? draft?.call : nil
        } catch is Generator.CutOff {
            generator.note("no room for a call in the model's own format")
            return nil
        }
    }

    /// Even odds always suffice, since the model's own format turns down indirect questions.
    private func leastFit(beside odds: Double) -> Double { min(thresholds.fittingFirstCall - odds - prior, 0) }

    /// A call and those that the model makes along with it. One that guesses, or changes things, waits for a step of its own.
    func calls(from first: Call) async throws -> [Call] {
        guard !assignment.changesState(first) else { return [first] }

        do {
            return try await calls(following: first)
        } catch is Generator.CutOff {
            generator.note("no room for a further call")
            return [first]
        }
    }

    private func calls(following first: Call) async throws -> [Call] {
        let start = prompt + format.encode(continuation: JSONCallSyntax.hermes.markedText(of: first))
        return try await NativeDialect(format: format).calls(
            of: assignment.tools, after: start, following: [first], using: generator
        ) { output in
            !output.text.contains("\(JSON.string(first.name))")
                && output.certaintyOfArguments(vocabulary: format.vocabulary) < thresholds.hopelessCall
        } while: { call, output in
            let isWanted = !assignment.changesState(call) && !guesses(call, beside: first, in: output)
            if !isWanted { generator.note("left for a later step: \(call.inPython)") }
            return isWanted
        }
    }

    /// A call of another tool may need the first one's result, and then the model writes a placeholder for it.
    private func guesses(_ call: Call, beside first: Call, in output: Generator.Output) -> Bool {
        let evidence = Evidence(assignment.dialogue.text)
        guard evidence.supports(call.arguments) else { return true }
        guard call.name != first.name else { return false }
        let certainty = (call.arguments.object ?? [:]).filter { !evidence.contains($0.value) }.reduce(0) {
            $0 + output.certainty(of: $1.value, named: $1.key, vocabulary: format.vocabulary)
        }
        generator.note("the values for \(call.name) are known", odds: certainty)
        return certainty < thresholds.furtherCall
    }
}
