import TenonEngine
import TenonGrammar

/// Holds the output to a grammar. Where that could end but need not, as after a number, the model may end its turn.
struct GrammarConstraint: Constraint {
    private var matcher: Matcher
    private let endOfGeneration: Set<Token>
    private var hasEnded: Bool = false

    init(_ grammar: Grammar, index: TokenIndex, vocabulary: Vocabulary) {
        matcher = Matcher(grammar, tokens: index)
        endOfGeneration = vocabulary.endOfGeneration
    }

    var allowedTokens: TokenSet {
        var tokens = matcher.allowedTokens
        for token in endOfGeneration where matcher.isComplete { tokens[token] = true }
        return tokens
    }

    var forcedBytes: [UInt8] { matcher.isComplete ? [] : matcher.forcedBytes }
    var isFinished: Bool { hasEnded || matcher.isFinished }

    mutating func advance(_ token: Token) {
        if endOfGeneration.contains(token) { hasEnded = true } else { matcher.advance(token) }
    }
}
