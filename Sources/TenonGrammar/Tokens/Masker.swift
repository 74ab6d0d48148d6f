/// Computes the mask of a state, by running the automaton over a tree of tokens and pruning where it dies.
///
/// Inside a string nearly nothing is pruned. There the plain tokens come from ``TextMasks``, and only the few that
/// can leave the string are run.
struct Masker: Sendable {
    /// A string that can go on with fewer bytes than this prunes well enough.
    private static let broadText: Int = 16

    var automaton: Automaton
    private let tokens: TokenIndex
    private var textMasks: TextMasks
    private var masks = Cache<State, BitSet>()

    init(_ automaton: Automaton, tokens: TokenIndex) {
        self.automaton = automaton
        self.tokens = tokens
        textMasks = TextMasks(tokens)
    }

    mutating func mask(at state: State) -> BitSet {
        if let mask = masks[state] { return mask }
        var mask: BitSet = textTokens(at: state)
        for token in automaton.awaitedTokens(at: state) where (0..<tokens.count).contains(Int(token)) {
            mask.insert(Int(token))
        }
        masks[state] = mask
        return mask
    }

    private mutating func textTokens(at state: State) -> BitSet {
        var (plain, others, hasAllPlain) = (BitSet?.none, [Thread](), false)
        for thread in automaton.threads(of: state) {
            guard case .text(let text) = thread.frame, isBroad(text) else {
                others.append(thread)
                continue
            }
            let part: BitSet = textMasks.mask(for: text)
            if plain?.formUnion(part) == nil { plain = part }
            hasAllPlain = hasAllPlain || text.rule.object.allowsAnyBeginning
        }
        guard var mask = plain.take() else {
            var mask = BitSet(count: tokens.count)
            automaton.addTokens(of: tokens.all, from: state, to: &mask)
            return mask
        }
        automaton.addTokens(of: tokens.punctuated, from: state, to: &mask)
        if !hasAllPlain, !others.isEmpty {
            automaton.addTokens(of: tokens.all, from: automaton.states.state(taking: &others), to: &mask)
        }
        return mask
    }

    private func isBroad(_ text: Frame.Text) -> Bool {
        // A raw string can end in the middle of a plain token.
        text.spelling == .whole && text.quoting != .raw && text.quoting != .word
            && automaton.firstBytes(of: .text(text)).count >= Self.broadText
    }
}

extension Automaton {
    fileprivate mutating func addTokens(
        of tree: TokenTree, below node: Int = 0, from state: State, to mask: inout BitSet
    ) {
        let candidates: ByteSet = firstBytes(of: state)
        for child in tree.trie.nodes[node].children {
            let byte = UInt8(truncatingIfNeeded: tree.trie.nodes[child].label)
            guard candidates.contains(byte), case let target = target(from: state, on: byte), target != .dead
            else { continue }
            for word in tree.trie.nodes[child].ownWords { mask.insert(Int(tree.tokens[word])) }
            if !tree.trie.nodes[child].children.isEmpty { addTokens(of: tree, below: child, from: target, to: &mask) }
        }
    }
}
