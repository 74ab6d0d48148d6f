import TenonEngine
import TenonGrammar

/// Says what a model may write next. It is a value, so a copy can explore a draft.
protocol Constraint: Sendable {
    var allowedTokens: TokenSet { get }
    /// The bytes that every continuation starts with.
    var forcedBytes: [UInt8] { get }
    /// Whether the output is whole, and nothing more is wanted.
    var isFinished: Bool { get }

    /// Moves past a token, which must be among the allowed ones.
    mutating func advance(_ token: Token)
}

extension Constraint {
    /// The next token of the forced text, and whether the model has no say in it.
    ///
    /// Forced text is split as the tokenizer splits it, since that is what the model saw in training. How its end
    /// is split depends on what follows, as with `}}` before `]` and `}` before `},`, so that is left to the model.
    func expectedToken(among allowed: TokenSet, tokenizer: any Tokenizer) -> (token: Token, isForced: Bool)? {
        guard let members = allowed.members(limit: Decoder.narrowMask) else { return nil }
        if members.count == 1 { return (members[0], true) }
        let forced = forcedBytes
        let spelling = tokenizer.encode(String(decoding: forced, as: UTF8.self))
        guard let token = spelling.first, allowed[token] else { return nil }
        guard members.allSatisfy({ tokenizer.vocabulary.bytes(of: $0).count <= forced.count }) else {
            return (token, false)
        }
        var next = self
        next.advance(token)
        return (token, spelling.count > 1 || next.isFinished)
    }
}
