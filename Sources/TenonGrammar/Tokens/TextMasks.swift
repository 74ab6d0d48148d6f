/// Finds the plain tokens that a string can take. They depend on its rule alone, and not on where the string is.
struct TextMasks: Sendable {
    private struct Position: Hashable {
        let rule: Unowned<TextRule>
        let state: Int
    }

    private let tokens: TokenIndex
    private var unlimited = Cache<Position, Walk.Result>()

    init(_ tokens: TokenIndex) { self.tokens = tokens }

    mutating func mask(for text: Frame.Text) -> BitSet {
        let rule: TextRule = text.rule.object
        let room: Int = rule.lengths.max - text.count
        if rule.isFreeText || rule.allowsAnyBeginning { return tokens.plain.tokens(ofAtMost: room) }

        let position = Position(rule: text.rule, state: text.state)
        let free: Walk.Result = unlimited[position] ?? Walk(rule, tokens: tokens).run(from: text.state, count: nil)
        unlimited[position] = free
        if free.endsInAcceptingLoops {
            var mask: BitSet = free.mask
            if room < tokens.plain.longest { mask.formIntersection(tokens.plain.tokens(ofAtMost: room)) }
            return mask
        }
        if text.count >= rule.lengths.min, room >= free.longestCompletion { return free.mask }
        return Walk(rule, tokens: tokens).run(from: text.state, count: text.count).mask
    }
}

/// One pass of a text rule over the tree of plain tokens.
private struct Walk {
    struct Result {
        var mask: BitSet
        /// The most characters that it takes to write an allowed token and then finish the string.
        var longestCompletion: Int = 0
        /// Whether after every allowed token the string can end or go on for any length.
        var endsInAcceptingLoops: Bool = true
    }

    private let rule: TextRule
    private let tokens: TokenIndex
    private var result: Result
    /// The length of the string before the token, or `nil` to disregard lengths.
    private var count: Int?

    init(_ rule: TextRule, tokens: TokenIndex) {
        self.rule = rule
        self.tokens = tokens
        result = Result(mask: BitSet(count: tokens.count))
    }

    consuming func run(from state: Int, count: Int?) -> Result {
        self.count = count
        visitChildren(of: 0, depth: 0, state: state, loop: loop(at: state))
        return result
    }

    private mutating func visitChildren(of node: Int, depth: Int, state: Int, loop: ByteSet) {
        for child in tokens.plain.tree.trie.nodes[node].children {
            let entry: Trie.Node = tokens.plain.tree.trie.nodes[child]
            if let scalars = tokens.plain.completions(of: entry.label) {
                var isViable: Bool = false
                _ = rule.dfa.hasEdge(from: state, on: scalars) { target in
                    if admits(target, after: depth + 1, loop: self.loop(at: target)) { isViable = true }
                    return isViable
                }
                if isViable { result.mask.insert(contentsOf: tokens.plain.tree.tokens[entry.ownWords]) }
                continue
            }
            guard let target = rule.dfa.target(from: state, on: entry.label) else { continue }
            let nextLoop: ByteSet = target == state ? loop : self.loop(at: target)
            guard admits(target, after: depth + 1, loop: nextLoop) else { continue }
            let below: PlainTokens.Subtree = tokens.plain.subtrees[child]
            if below.bytes.isSubset(of: nextLoop), admits(target, after: depth + 1 + below.height, loop: nextLoop) {
                result.mask.insert(contentsOf: tokens.plain.tree.tokens[entry.words])
            } else {
                result.mask.insert(contentsOf: tokens.plain.tree.tokens[entry.ownWords])
                visitChildren(of: child, depth: depth + 1, state: target, loop: nextLoop)
            }
        }
    }

    private mutating func admits(_ state: Int, after length: Int, loop: ByteSet) -> Bool {
        if let count { return rule.canFinish(from: state, count: count + length) }
        let distance: Int = rule.dfa.distances[state]
        result.longestCompletion = max(result.longestCompletion, length + distance)
        if distance > 0 || loop.isEmpty { result.endsInAcceptingLoops = false }
        return true
    }

    /// The first bytes of characters that all lead from `state` back to it.
    private func loop(at state: Int) -> ByteSet {
        var bytes = ByteSet()
        for edge in rule.dfa.edges(from: state) where edge.target == state {
            if edge.low < 0x80 { bytes.insert(UInt8(edge.low)...UInt8(min(edge.high, 0x7F))) }
            if edge.low <= 0x80, edge.high >= 0x10FFFF { bytes.insert(0x80...0xFF) }
        }
        return bytes
    }
}
