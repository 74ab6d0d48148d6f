import Glibc
import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSession

/// Has the model write the parts of one reply, within the request's limit on tokens.
final class Generator {
    /// The limit on tokens, or the end of the context, came before the end of the output.
    struct CutOff: Error {}

    /// What the model wrote under a grammar.
    struct Output {
        var text: String = ""
        /// Each token with the natural logarithm of its probability, if asked for. That of a forced one is zero.
        var choices: [Generation.Choice] = []

        var tokens: [Token] { choices.map(\.token) }
        var logProbability: Double { choices.reduce(0) { $0 + $1.logProbability } }

        /// Whether its last 48 tokens are the same as the 48 a little before them.
        fileprivate var isLooping: Bool {
            let span = 48
            return choices.count > span
                && (1...min(span, choices.count - span)).contains { period in
                    choices.indices.suffix(span).allSatisfy { choices[$0].token == choices[$0 - period].token }
                }
        }
    }

    /// A prompt must leave room for this many tokens, or for an eighth of a small context.
    private static let reserve: Int = 256

    let model: LoadedModel
    private let options: GenerationOptions
    private let onUsage: (LanguageModelSession.Usage) -> Void
    private var meter = UsageMeter()
    private var unchargedTokens: Int = 0
    private var seeds: SamplerSource
    /// The stable prefixes that the disk cache has been told of.
    private var declaredPrefixes: Set<ArraySlice<Token>> = []

    init(
        model: LoadedModel, options: GenerationOptions = GenerationOptions(),
        onUsage: @escaping (LanguageModelSession.Usage) -> Void = { _ in }
    ) {
        self.model = model
        self.options = options
        self.onUsage = onUsage
        seeds = SamplerSource(options)
    }

    private var tokensLeft: Int {
        max(options.maximumResponseTokens ?? model.longestResponse, 0) - (meter.generatedTokens - unchargedTokens)
    }

    /// Declares the prompt that the next generations continue, and refuses one that leaves no room for them.
    func begin(_ prompt: TokenPrompt, reserving reserve: Int = reserve) throws {
        let needed = prompt.tokens.count + max(min(reserve, model.contextSize / 8, tokensLeft), 1)
        guard needed <= model.contextSize else {
            throw LanguageModelError(promptTokens: prompt.tokens.count, needing: needed, contextSize: model.contextSize)
        }
        meter.begin(prompt.tokens)
    }

    /// Reports the request's usage in full.
    func finish() { onUsage(meter.finalUsage(vocabulary: model.vocabulary)) }

    /// Only brings a prompt into the cache.
    func read(_ prompt: TokenPrompt) async throws {
        try begin(prompt)
        try await run(Generation(prompt: prompt, constraint: Prose(model), limit: 0)) { _ in true }
    }

    /// The model's scores for every token that could follow a prompt.
    private func scores(after prompt: TokenPrompt) async throws -> Logits {
        guard prompt.tokens.count < model.contextSize else { throw CutOff() }
        var scores = Logits([])
        let generation = Generation(prompt: prompt, constraint: Prose(model), limit: 1, onlyScores: true)
        try await run(generation) { update in
            scores = update.scores ?? scores
            return true
        }
        return scores
    }

    /// The logarithm of the odds that one text follows a prompt rather than another, where their tokens first differ.
    func odds(of text: String, against other: String, after prompt: TokenPrompt) async throws -> Double {
        let (first, second) = (model.format.tokenizer.encode(text), model.format.tokenizer.encode(other))
        let fork = min(first.commonPrefixLength(with: second), first.count - 1, second.count - 1)
        let scores = try await scores(after: prompt + Array(first[..<fork])).values
        return Double(scores[Int(first[fork])] - scores[Int(second[fork])])
    }

    /// The logarithm of the odds that a token follows a prompt rather than any other.
    func odds(of token: Token, after prompt: TokenPrompt) async throws -> Double {
        let chance = min(try await scores(after: prompt).logProbability(at: Int(token)), -1e-6)
        return chance - log1p(-exp(chance))
    }

    /// Records the odds of the tool that an output calls against each of the others, where their names part.
    func weigh(_ chosen: String, against others: [String], in output: Output, after prompt: TokenPrompt) async throws {
        let tokens = output.tokens
        let text = model.vocabulary.text(of: tokens)
        // The markup may hold the name's letters too, so it is looked for as each syntax encloses it.
        guard
            let place = text.firstRange(of: "\"\(chosen)\", ") ?? text.firstRange(of: " \(chosen) ")
                ?? text.firstRange(of: "=\(chosen)>")
        else { return }
        var known: [Int: [Float]] = [:]
        for other in others where other != chosen {
            let rival = text.replacing(chosen, with: other, subrange: place)
            guard
                let fork = tokens.indices.first(where: {
                    !rival.hasPrefix(model.vocabulary.text(of: Array(tokens[...$0])))
                }),
                case let shared = Array(tokens[..<fork]),
                let token = model.format.tokenizer.encode(
                    String(rival.dropFirst(model.vocabulary.text(of: shared).count))
                ).first
            else { continue }
            if known[fork] == nil { known[fork] = try await scores(after: prompt + shared).values }
            guard let scores = known[fork] else { continue }
            let odds = Double(scores[Int(tokens[fork])] - scores[Int(token)])
            meter.toolOdds.append(["chosen": .string(chosen), "other": .string(other), "log_odds": JSON(odds)])
        }
    }

    /// Records a decision for the trace, with the logarithm of the odds that it rests on.
    func note(_ decision: String, odds: Double? = nil) {
        meter.decisions.append(decision + (odds.map { " (log odds \(($0 * 10).rounded() / 10))" } ?? ""))
    }

    /// The likeliest line to follow a prompt, as far as `budget` tokens go. The request's limit does not count it.
    func line(after prompt: TokenPrompt, budget: Int) async throws -> String {
        let prose = Prose(model, stop: .at(["\n"]), mayEndTurn: false)
        var tokens: [Token] = []
        let limit = min(budget, model.contextSize - prompt.tokens.count)
        try await run(Generation(prompt: prompt, constraint: prose, limit: limit)) { update in
            tokens += update.choices.map(\.token)
            return true
        }
        unchargedTokens += tokens.count
        return String(model.vocabulary.text(of: tokens).drop(while: \.isWhitespace).prefix { !$0.isNewline })
    }

    /// Writes a whole sentence of a grammar. There is none if it `isLost` on the way or, with `cutsLoops`, goes in circles.
    @discardableResult
    func write(
        _ grammar: Grammar, after prompt: TokenPrompt, cutsLoops: Bool = false, until isLost: ((Output) -> Bool)? = nil,
        onText: (String) -> Void = { _ in }
    ) async throws -> Output? {
        var output = Output()
        var isAbandoned = false
        var stream = TextStream()
        let constraint = GrammarConstraint(grammar, index: model.tokenIndex, vocabulary: model.vocabulary)
        var generation = generation(of: constraint, after: prompt)
        generation.reportsProbabilities = isLost != nil
        let isWhole = try await run(generation) { update in
            output.choices += update.choices
            let tokens: [Token] = update.choices.map(\.token).filter { !model.vocabulary.endOfGeneration.contains($0) }
            let text = stream.read(tokens.flatMap(model.vocabulary.bytes))
            output.text += text
            if !text.isEmpty { onText(text) }
            isAbandoned = (cutsLoops && output.isLooping) || isLost?(output) == true
            return !isAbandoned
        }
        guard isWhole || isAbandoned else { throw CutOff() }
        if isAbandoned { note("left unfinished: \(output.text.prefix(80))") }
        return isAbandoned ? nil : output
    }

    /// Writes free text, and says whether it ended at its stop. Reaching a `budget` ends the text but not the reply.
    ///
    /// With `cutsLoops`, text that goes round in circles is cut off there, and not minutes later at the limit.
    @discardableResult
    func write(
        _ prose: Prose, after prompt: TokenPrompt, budget: Int = .max, cutsLoops: Bool = false, onText: (String) -> Void
    ) async throws -> Bool {
        var output = Output()
        var reader = prose
        var stream = TextStream()
        var generation = generation(of: prose, after: prompt)
        let isBudgeted = budget < generation.limit
        generation.limit = min(generation.limit, budget)
        let isWhole = try await run(generation) { update in
            let text = stream.read(update.choices.flatMap { reader.read($0.token) })
            if !text.isEmpty { onText(text) }
            output.choices += update.choices
            return !(cutsLoops && output.isLooping)
        }
        guard isWhole || isBudgeted else { throw CutOff() }
        return reader.reachedStop
    }

    /// Runs the phase in which the model reasons, with at most half of the tokens that are left after `prompt`.
    func reasoning<Value>(after prompt: TokenPrompt, _ phase: (_ room: Int) async throws -> Value) async rethrows
        -> Value
    {
        meter.isReasoning = true
        defer { meter.isReasoning = false }
        return try await phase(room(after: prompt) / 2)
    }

    private func room(after prompt: TokenPrompt) -> Int { min(tokensLeft, model.contextSize - prompt.tokens.count) }

    private func generation(of constraint: any Constraint, after prompt: TokenPrompt) -> Generation {
        Generation(prompt: prompt, constraint: constraint, limit: room(after: prompt), sampler: seeds.next())
    }

    /// Runs for as long as `onUpdate` returns true, and returns whether the constraint was satisfied.
    @discardableResult
    private func run(_ generation: Generation, onUpdate: (Generation.Update) -> Bool) async throws -> Bool {
        guard generation.prompt.tokens.count < model.contextSize else { return false }
        var generation = generation
        generation.owner = PromptOwner.current
        // The cache stores what it meets twice, and one request goes on from the same prompt many times.
        let tokens = generation.prompt.tokens
        generation.prompt.stableLengths.removeAll { !declaredPrefixes.insert(tokens.prefix($0)).inserted }
        var isFinished = false
        for try await update in model.scheduler.run(generation) {
            meter.record(update)
            onUsage(meter.usage)
            guard onUpdate(update) else { return false }
            isFinished = update.isFinished
        }
        try Task.checkCancellation()
        return isFinished
    }
}

extension Prose {
    init(_ model: LoadedModel, stop: Stop? = nil, mayEndTurn: Bool = true) {
        self.init(vocabulary: model.vocabulary, textTokens: model.textTokens, stop: stop, mayEndTurn: mayEndTurn)
    }
}
