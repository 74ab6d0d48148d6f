import TenonSchema

/// One pass of a text rule over the tree of plain tokens.
///
/// Most patterns spend their time in a state that loops, as `[a-z]+` does. A subtree that holds only the characters
/// of the loop is taken whole.
struct TextWalk: ~Copyable {
    struct Result {
        var mask: BitSet
        /// The most characters that it takes to write an allowed token and then finish the string.
        var longestCompletion: Int = 0
        /// Whether after every allowed token the string can end or go on for any length.
        var endsInAcceptingLoops: Bool = true
    }

    /// A state of the rule's automaton, laid out for speed when the walk first reaches it.
    private struct Stop {
        let state: Int
        let distance: Int
        /// The first bytes of characters that all lead back to this state.
        var loop = ByteSet()
    }

    private static let asciiCount: Int = 128
    private static let (unknown, nowhere): (Int32, Int32) = (-2, -1)

    private let rule: TextRule
    private let plain: PlainTokens
    /// The length of the string before the token, or `nil` to disregard lengths.
    private let count: Int?
    private var result: Result
    private var stops: [Stop] = []
    private var stopOfState = IntegerTable()
    /// For each stop, the stop after each ASCII character.
    private var asciiTargets: [Int32] = []

    static func run(_ rule: TextRule, from state: Int, count: Int?, over index: TokenIndex) -> Result {
        var walk = Self(rule: rule, plain: index.plain, count: count, result: Result(mask: BitSet(count: index.count)))
        let nodes = index.plain.tree.trie.nodes
        let subtrees = index.plain.subtrees
        let tokens = index.plain.tree.tokens
        walk.visit(nodes[0].children, length: 1, from: walk.stop(at: state), nodes.span, subtrees.span, tokens.span)
        return walk.result
    }

    private init(rule: TextRule, plain: PlainTokens, count: Int?, result: Result) {
        self.rule = rule
        self.plain = plain
        self.count = count
        self.result = result
    }

    /// Takes spans so that the recursion counts no references.
    private mutating func visit(
        _ children: Range<Int>, length: Int, from stop: Int, _ nodes: Span<Trie.Node>,
        _ subtrees: Span<PlainTokens.Subtree>, _ tokens: Span<Int32>
    ) {
        for child in children {
            let node = nodes[child]
            guard let next = target(from: stop, on: node.label, length: length), admits(next, after: length) else {
                continue
            }
            if subtrees[child].bytes.isSubset(of: stops[next].loop),
                admits(next, after: length + subtrees[child].height)
            {
                result.mask.insert(tokens, at: node.words)
            } else {
                result.mask.insert(tokens, at: node.ownWords)
                visit(node.children, length: length + 1, from: next, nodes, subtrees, tokens)
            }
        }
    }

    @inline(__always) private mutating func target(from stop: Int, on label: UInt32, length: Int) -> Int? {
        guard label < Self.asciiCount else { return lookUpTarget(from: stop, on: label, length: length) }
        let slot = stop * Self.asciiCount + Int(label)
        if asciiTargets[slot] == Self.unknown {
            let target: Int? = lookUpTarget(from: stop, on: label, length: length)
            asciiTargets[slot] = target.map(Int32.init) ?? Self.nowhere
        }
        return asciiTargets[slot] == Self.nowhere ? nil : Int(asciiTargets[slot])
    }

    /// For an unfinished character, any one way on will do.
    private mutating func lookUpTarget(from stop: Int, on label: UInt32, length: Int) -> Int? {
        let state = stops[stop].state
        guard let scalars = plain.completions(of: label) else {
            return rule.dfa.target(from: state, on: label).map { self.stop(at: $0) }
        }
        return rule.dfa.target(from: state, onAnyOf: scalars) { [rule, count] target in
            count.map { rule.canFinish(from: target, count: $0 + length) } ?? true
        }.map { self.stop(at: $0) }
    }

    @inline(__always) private mutating func admits(_ stop: Int, after length: Int) -> Bool {
        let distance = stops[stop].distance
        guard let count else {
            result.longestCompletion = max(result.longestCompletion, length + distance)
            if distance > 0 || stops[stop].loop.isEmpty { result.endsInAcceptingLoops = false }
            return true
        }
        return count + length >= rule.lengths.min
            ? distance <= rule.lengths.max - count - length
            : rule.canFinish(from: stops[stop].state, count: count + length)
    }

    private mutating func stop(at state: Int) -> Int {
        if let known = stopOfState[UInt64(state)] { return known }
        var stop = Stop(state: state, distance: rule.dfa.distances[state])
        for edge in rule.dfa.edges(from: state) where edge.target == state {
            if edge.low < 0x80 { stop.loop.insert(UInt8(edge.low)...UInt8(min(edge.high, 0x7F))) }
            if edge.low <= 0x80, edge.high == ScalarSet.largest { stop.loop.insert(0x80...0xFF) }
        }
        stopOfState.insert(stops.count, for: UInt64(state))
        stops.append(stop)
        asciiTargets += repeatElement(Self.unknown, count: Self.asciiCount)
        return stops.count - 1
    }
}
