import TenonEngine
import TenonGrammar

/// A set of tokens, in the bit layout that grammars write and the sampler reads.
typealias TokenSet = BitSet

extension TokenSet {
    init(_ vocabulary: Vocabulary, where isMember: (Token) -> Bool) {
        self.init(count: vocabulary.count)
        for token in 0..<Token(vocabulary.count) where isMember(token) { self[token] = true }
    }

    subscript(token: Token) -> Bool {
        get { contains(Int(token)) }
        set { if newValue { insert(Int(token)) } else { remove(Int(token)) } }
    }
}
