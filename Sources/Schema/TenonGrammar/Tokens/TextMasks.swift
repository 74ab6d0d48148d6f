import TenonSupport

/// Finds the plain tokens that a string can take. They depend on its rule alone, and not on where the string is.
struct TextMasks: Sendable {
    private struct Position: Hashable {
        let rule: Unowned<TextRule>
        let state: Int
    }

    private let tokens: TokenIndex
    private var unlimited = BoundedCache<Position, TextWalk.Result>()

    init(_ tokens: TokenIndex) { self.tokens = tokens }

    mutating func mask(for text: Frame.Text) -> BitSet {
        let rule = text.rule.object
        let room = rule.lengths.max - text.count
        if rule.isFreeText || rule.allowsAnyBeginning { return tokens.plain.tokens(ofAtMost: room) }

        let position = Position(rule: text.rule, state: text.state)
        let free =
            unlimited[position] ?? TextWalk.run(rule, from: text.state, count: nil, over: tokens)
        unlimited[position] = free
        if free.endsInAcceptingLoops {
            var mask = free.mask
            if room < tokens.plain.longest { mask.formIntersection(tokens.plain.tokens(ofAtMost: room)) }
            return mask
        }
        if text.count >= rule.lengths.min, room >= free.longestCompletion { return free.mask }
        return TextWalk.run(rule, from: text.state, count: text.count, over: tokens).mask
    }
}
