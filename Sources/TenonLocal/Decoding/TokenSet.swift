import TenonEngine

/// A set of tokens, in the bit layout that grammars write and the sampler reads.
struct TokenSet: Sendable {
    private(set) var words: [UInt64]

    init(words: [UInt64]) { self.words = words }

    init(_ vocabulary: Vocabulary, where isMember: (Token) -> Bool) {
        words = [UInt64](repeating: 0, count: (vocabulary.count + 63) / 64)
        for token in 0..<Token(vocabulary.count) where isMember(token) { self[token] = true }
    }

    subscript(token: Token) -> Bool {
        get { words[Int(token) / 64] >> UInt64(token % 64) & 1 == 1 }
        set {
            let bit: UInt64 = 1 << UInt64(token % 64)
            if newValue { words[Int(token) / 64] |= bit } else { words[Int(token) / 64] &= ~bit }
        }
    }

    /// The members in order, or `nil` when there are more than `limit`.
    func members(limit: Int) -> [Token]? {
        var members: [Token] = []
        for (index, var word) in words.enumerated() {
            while word != 0 {
                members.append(Token(index * 64 + word.trailingZeroBitCount))
                word &= word - 1
            }
            if members.count > limit { return nil }
        }
        return members
    }
}
