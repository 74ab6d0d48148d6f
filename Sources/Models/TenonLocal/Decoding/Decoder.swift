import TenonEngine
import TenonGGUF
import TenonGrammar
import TenonSupport

/// The decode loop's state for one generation. It proposes tokens to evaluate, and chooses from their scores.
///
/// The output never depends on what was drafted: forced tokens follow from the constraint alone, and every other
/// token is sampled from the scores that follow the true output.
struct Decoder {
    /// Tokens that may come next, to be evaluated in one pass with what is already certain.
    struct Proposal {
        /// A place where the model chooses.
        struct Choice {
            /// How many drafted tokens come before it.
            let offset: Int
            let allowed: TokenSet
            /// The only tokens to score, where few are allowed.
            let candidates: [Token]?
            let guess: Drafter.Guess?
        }

        var draft: [Token] = []
        var choices: [Choice] = []
        /// Whether only the likeliest token of each choice matters.
        var isGreedy: Bool = false

        func queries(in sequence: SequenceID) -> [LogitsQuery] {
            choices.map { choice in
                var query = LogitsQuery(sequence: sequence, output: choice.offset, candidates: choice.candidates)
                query.bestAmong = isGreedy ? choice.allowed.words : nil
                return query
            }
        }
    }

    /// Up to this many allowed tokens are scored one by one rather than with the whole vocabulary.
    static let narrowMask: Int = 4096
    private static let longestDraft: Int = 16
    /// How often forced text does end where the tokenizer ends it.
    private static let chanceOfExpectedToken: Double = 0.75

    private var generation: Generation
    private let tokenizer: any Tokenizer
    private let drafter: Drafter
    private var update = Generation.Update()

    /// The prompt and the output so far.
    private(set) var tokens: [Token]

    var prompt: TokenPrompt { generation.prompt }
    var owner: String? { generation.owner }
    var isDone: Bool { generation.constraint.isFinished || room <= 0 }

    private var room: Int { generation.limit - (tokens.count - prompt.tokens.count) }

    init(_ generation: Generation, tokenizer: any Tokenizer, drafter: Drafter) {
        self.drafter = drafter
        self.generation = generation
        self.tokenizer = tokenizer
        tokens = generation.prompt.tokens
        appendForcedTokens()
    }

    /// Drafts for as long as all of the draft is at least `leastChance` likely to be right.
    func propose(leastChance: Double) -> Proposal {
        var proposal = Proposal()
        proposal.isGreedy = generation.sampler.isGreedy && !generation.onlyScores && !generation.reportsProbabilities
        var constraint = generation.constraint
        var context = tokens
        var chance: Double = 1
        while !constraint.isFinished, proposal.draft.count < min(room, Self.longestDraft) {
            let allowed = constraint.allowedTokens
            let expected = constraint.expectedToken(among: allowed, tokenizer: tokenizer)
            var next: Token? = expected?.token
            if expected?.isForced != true {
                let guess: Drafter.Guess? = drafter.guess(after: context, among: allowed, isProse: constraint is Prose)
                let candidates: [Token]? = generation.onlyScores ? nil : allowed.members(limit: Self.narrowMask)
                proposal.choices.append(
                    .init(offset: proposal.draft.count, allowed: allowed, candidates: candidates, guess: guess))
                next = guess?.token ?? next
                let isExpected = next == expected?.token
                chance *= max(guess.map(drafter.chance) ?? 0, isExpected ? Self.chanceOfExpectedToken : 0)
            }
            guard let next, chance >= leastChance else { break }
            proposal.draft.append(next)
            context.append(next)
            constraint.advance(next)
        }
        proposal.draft.removeLast(proposal.draft.count - (proposal.choices.last?.offset ?? 0))
        return proposal
    }

    /// Takes the model's choices, with a score for each, until one departs from the draft.
    mutating func accept(_ proposal: Proposal, scores: [Logits]) throws {
        let start = tokens.count
        if generation.onlyScores {
            update.scores = scores.first
            generation.limit = 0
            return
        }
        for (choice, logits) in zip(proposal.choices, scores) {
            guard !isDone, tokens[start...] == proposal.draft[..<choice.offset] else { break }
            update.work.draftedTokens += choice.offset > 0 ? 1 : 0
            guard let token = generation.sampler.sample(logits, allowed: choice.allowed.words) else {
                throw TenonError(
                    .invalidModel, "The model scored none of the tokens that may come next. Its file may be damaged.")
            }
            if let guess = choice.guess { drafter.learn(from: guess, wasRight: guess.token == token) }
            let index = logits.candidates?.partitionPoint { $0 >= token } ?? Int(token)
            append(token, logProbability: generation.reportsProbabilities ? logits.logProbability(at: index) : 0)
            appendForcedTokens()
        }
    }

    /// What has been produced since the last call.
    mutating func takeUpdate() -> Generation.Update {
        defer { update = Generation.Update() }
        update.isFinished = generation.constraint.isFinished
        return update
    }

    private mutating func appendForcedTokens() {
        while !isDone, case let constraint = generation.constraint,
            case (let token, isForced: true)? = constraint.expectedToken(
                among: constraint.allowedTokens, tokenizer: tokenizer)
        {
            append(token, logProbability: 0)
            update.work.forcedTokens += 1
        }
    }

    private mutating func append(_ token: Token, logProbability: Double) {
        tokens.append(token)
        update.choices.append(Generation.Choice(token: token, logProbability: logProbability))
        generation.constraint.advance(token)
    }
}
