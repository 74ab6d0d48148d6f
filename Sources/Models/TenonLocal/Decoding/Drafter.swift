import TenonEngine

/// Guesses the next token without a model: arguments and answers mostly copy from earlier in the context.
struct Drafter {
    struct Guess {
        let token: Token
        /// How many tokens before it also came before its earlier occurrence.
        let evidence: Int
    }

    /// For each length of evidence, how often it has been right. It starts from what is usual, and learns the text.
    private var records: [(hits: Double, trials: Double)] = [0, 0.25, 0.5, 0.65, 0.75, 0.8, 0.85].map { ($0 * 4, 4) }

    /// What followed the longest, and then the latest, earlier occurrence of the end of `tokens`.
    func guess(after tokens: [Token], among allowed: TokenSet) -> Guess? {
        var best: Guess?
        let last = tokens.count - 1
        let longest = records.count - 1
        for end in (0..<max(last, 0)).reversed() where tokens[end] == tokens[last] && allowed[tokens[end + 1]] {
            var length = 1
            while length < longest, length <= end, tokens[end - length] == tokens[last - length] { length += 1 }
            if length > best?.evidence ?? 0 { best = Guess(token: tokens[end + 1], evidence: length) }
            if length == longest { break }
        }
        return best
    }

    func chance(of guess: Guess) -> Double { records[guess.evidence].hits / records[guess.evidence].trials }

    /// Learns from a guess, whether or not it was worth drafting.
    mutating func record(_ guess: Guess, wasRight: Bool) {
        records[guess.evidence].trials += 1
        if wasRight { records[guess.evidence].hits += 1 }
    }
}
