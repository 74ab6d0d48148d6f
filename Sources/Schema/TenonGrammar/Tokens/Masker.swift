import TenonSupport

/// Computes the mask of a state, by running the automaton over a tree of tokens and pruning where it dies.
///
/// Inside a string nearly nothing is pruned. There the plain tokens come from ``TextMasks``, and only the few that
/// can leave the string are run.
struct Masker: ~Copyable, Sendable {
    /// A string that can go on with fewer bytes than this prunes well enough.
    private static let broadText: Int = 16

    var automaton: Automaton
    private let tokens: TokenIndex
    private var textMasks: TextMasks
    private var masks = BoundedCache<State, BitSet>()

    init(_ automaton: consuming Automaton, tokens: TokenIndex) {
        self.automaton = automaton
        self.tokens = tokens
        textMasks = TextMasks(tokens)
    }

    mutating func mask(at state: State) -> BitSet {
        if let mask = masks[state] { return mask }
        var mask = textTokens(at: state)
        for token in automaton.awaitedTokens(at: state) where (0..<tokens.count).contains(Int(token)) {
            mask.insert(Int(token))
        }
        masks[state] = mask
        return mask
    }

    private mutating func textTokens(at state: State) -> BitSet {
        var plain = BitSet?.none
        var others = [Thread]()
        var hasAllPlain = false
        for thread in automaton.threads(of: state) {
            guard case .text(let text) = thread.frame, isBroad(text) else {
                others.append(thread)
                continue
            }
            let part = textMasks.mask(for: text)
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
    fileprivate mutating func addTokens(of tree: TokenTree, from state: State, to mask: inout BitSet) {
        let nodes = tree.trie.nodes
        let tokens = tree.tokens
        addTokens(tokens.span, below: nodes[0].children, in: nodes.span, from: state, to: &mask)
    }

    /// Takes spans so that the recursion counts no references.
    private mutating func addTokens(
        _ tokens: Span<Int32>, below children: Range<Int>, in nodes: Span<Trie.Node>, from state: State,
        to mask: inout BitSet
    ) {
        let candidates = firstBytes(of: state)
        var child = children.lowerBound
        while child < children.upperBound {
            let node = nodes[child]
            let byte = UInt8(truncatingIfNeeded: node.label)
            guard let wanted = candidates.first(from: byte) else { return }
            guard wanted == byte else {
                // Labels ascend, so the wanted one is no further off than the difference.
                let end = min(child + Int(wanted - byte), children.upperBound)
                child = (child + 1..<end).partitionPoint { nodes[$0].label >= wanted }
                continue
            }
            child += 1
            guard case let target = target(from: state, on: byte), target != .dead else { continue }
            mask.insert(tokens, at: node.ownWords)
            if !node.children.isEmpty { addTokens(tokens, below: node.children, in: nodes, from: target, to: &mask) }
        }
    }
}
