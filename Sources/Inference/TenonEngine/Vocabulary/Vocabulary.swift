package import TenonGGUF

/// An index into a ``Vocabulary``.
package typealias Token = Int32

/// A model's tokens, and what its file says about their use.
package struct Vocabulary: Sendable {
    package enum Kind: Sendable {
        /// A piece of ordinary text.
        case normal
        /// A marker of the conversation's structure, such as `<|im_end|>`.
        case control
        /// A marker that was added as text, such as Qwen's `<tool_call>`.
        case userDefined
        /// Padding or a reserved place, which must never be generated.
        case unused
    }

    private let pieces: ByteStrings
    private let kinds: [Kind]

    /// The control and user-defined tokens. Only trusted text may turn into these.
    package let markers: [Token]

    /// The markers that start with each byte, longest first.
    let markersByFirstByte: [UInt8?: [Token]]

    /// The tokens that end the model's turn.
    package var endOfGeneration: Set<Token> = []

    /// The token that a chat template calls `bos_token`.
    package var beginningOfSequence: Token?

    /// The token that a chat template calls `eos_token`.
    package var endOfSequence: Token?

    /// Whether the model expects ``beginningOfSequence`` first. No tokenizer adds it, since many templates print it.
    package var startsWithBeginningOfSequence = false

    /// The Jinja source of the model's chat template.
    package var chatTemplate: String?

    package init(pieces: ByteStrings, kinds: [Kind]) {
        precondition(pieces.count == kinds.count, "Each token has one kind.")
        self.pieces = pieces
        self.kinds = kinds
        markers = kinds.indices.filter { kinds[$0] == .control || kinds[$0] == .userDefined }.map { Token($0) }
        let longestFirst = markers.sorted { pieces[Int($0)].count > pieces[Int($1)].count }
        markersByFirstByte = Dictionary(grouping: longestFirst) { pieces[Int($0)].first }
    }

    package var count: Int { kinds.count }

    /// The bytes that `token` stands for, which may be part of a UTF-8 character. A marker gives its spelling.
    package func bytes(of token: Token) -> ArraySlice<UInt8> {
        pieces[Int(token)]
    }

    package func kind(of token: Token) -> Kind {
        kinds[Int(token)]
    }

    /// The text of `tokens`, with markers spelled out.
    package func text(of tokens: some Sequence<Token>) -> String {
        String(decoding: tokens.flatMap(bytes(of:)), as: UTF8.self)
    }

    /// The marker that is spelled exactly `text`.
    package func marker(spelled text: String) -> Token? {
        markers.first { bytes(of: $0).elementsEqual(text.utf8) }
    }
}
