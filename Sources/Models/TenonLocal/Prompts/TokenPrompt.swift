import TenonEngine

/// A prompt as the model reads it.
struct TokenPrompt: Sendable {
    var tokens: [Token]
    /// The lengths of prefixes that hold nothing of the conversation, shortest first. Only these go to disk.
    var stableLengths: [Int] = []

    static func + (prompt: TokenPrompt, tokens: [Token]) -> TokenPrompt {
        TokenPrompt(tokens: prompt.tokens + tokens, stableLengths: prompt.stableLengths)
    }
}

extension [Token] {
    func commonPrefixLength(with other: some Sequence<Token>) -> Int {
        var length = 0
        for (own, theirs) in zip(self, other) {
            guard own == theirs else { break }
            length += 1
        }
        return length
    }
}
