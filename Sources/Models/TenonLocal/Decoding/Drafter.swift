import TenonEngine

/// Guesses the next token without a model: thoughts, arguments and answers mostly repeat earlier text.
///
/// One serves all of a model's generations on the scheduler's thread, and learns from them how far to trust a guess.
final class Drafter {
    struct Guess {
        let token: Token
        /// The guesses that it is judged with.
        fileprivate let kind: Kind
    }

    fileprivate struct Kind: Hashable {
        /// How many tokens before it also came before its best earlier occurrence.
        let evidence: Int
        /// How much of the vote it had, in whole thirds.
        let agreement: Int
        let isProse: Bool
    }

    private static let longestEvidence: Int = 6
    /// Occurrences among this many of the latest tokens count threefold.
    private static let recentSpan: Int = 400
    /// How many trials a record rests on. Older ones fade.
    private static let memory: Double = 200

    private let habits: [Token]
    private var records: [Kind: (hits: Double, trials: Double)] = [:]

    /// `habits` is text that the model is apt to write, though no prompt has it.
    init(habits: [Token] = []) { self.habits = habits }

    /// What followed the earlier occurrences of the end of `tokens`, by a vote in which longer ones count for more.
    func guess(after tokens: [Token], among allowed: TokenSet, isProse: Bool) -> Guess? {
        let text = isProse ? habits + tokens : tokens
        let last = text.count - 1
        var votes: [Token: (weight: Int, end: Int, evidence: Int)] = [:]
        for end in 0..<max(last, 0) where text[end] == text[last] && allowed[text[end + 1]] {
            var length = 1
            while length < Self.longestEvidence, length <= end, text[end - length] == text[last - length] {
                length += 1
            }
            let earlier = votes[text[end + 1]] ?? (0, 0, 0)
            let weight = (last - end < Self.recentSpan ? 3 : 1) << (2 * length)
            votes[text[end + 1]] = (earlier.weight + weight, end, max(earlier.evidence, length))
        }
        guard let (token, best) = votes.max(by: { $0.value < $1.value }) else { return nil }
        let total = votes.values.reduce(0) { $0 + $1.weight }
        return Guess(
            token: token,
            kind: Kind(evidence: best.evidence, agreement: (3 * best.weight - 1) / total, isProse: isProse))
    }

    func chance(of guess: Guess) -> Double {
        let (hits, trials) = record(of: guess.kind)
        return hits / trials
    }

    /// Learns from a guess, whether or not it was worth drafting.
    func learn(from guess: Guess, wasRight: Bool) {
        let (hits, trials) = record(of: guess.kind)
        let fading = min(Self.memory / trials, 1)
        records[guess.kind] = (hits * fading + (wasRight ? 1 : 0), trials * fading + 1)
    }

    /// Before any trial, a kind has what is usual for it.
    private func record(of kind: Kind) -> (hits: Double, trials: Double) {
        let usual = [0.1, 0.25, 0.35][kind.agreement] + [0, 0.05, 0.1][kind.agreement] * Double(kind.evidence - 1)
        return records[kind] ?? (8 * usual, 8)
    }
}
