import TenonEngine

/// One stretch of decoding under one constraint. A model's turn is made of a few, which share the prefix cache.
struct Generation: Sendable {
    /// A token of the output.
    struct Choice: Sendable {
        let token: Token
        /// The natural logarithm of the probability that the model gave it, which is zero for a forced token.
        let logProbability: Double
    }

    /// What has happened since the last update.
    struct Update: Sendable {
        var choices: [Choice] = []
        var scores: Logits?
        var work = Work()
        /// Whether the constraint is satisfied. A generation that ends without this has reached its limit.
        var isFinished: Bool = false
    }

    /// What decoding cost, and what it saved.
    struct Work: Sendable {
        var cachedTokens: Int = 0
        var forwardPasses: Int = 0
        var forcedTokens: Int = 0
        var draftedTokens: Int = 0

        static func += (total: inout Work, part: Work) {
            total.cachedTokens += part.cachedTokens
            total.forwardPasses += part.forwardPasses
            total.forcedTokens += part.forcedTokens
            total.draftedTokens += part.draftedTokens
        }
    }

    var prompt: TokenPrompt
    var constraint: any Constraint
    /// The most tokens to produce. With none, the prompt is only read into the cache.
    var limit: Int
    var sampler = Sampler()
    /// The client whose prompt it is, where there are several.
    var owner: String?
    /// Whether choices come with their probabilities, which costs a pass over the scores.
    var reportsProbabilities: Bool = false
    /// Whether to report the scores that follow the prompt, and choose nothing.
    var onlyScores: Bool = false
}
