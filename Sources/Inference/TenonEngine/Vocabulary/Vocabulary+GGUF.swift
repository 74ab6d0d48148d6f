import TenonGGUF

extension Vocabulary.Kind {
    /// Reads an element of `tokenizer.ggml.token_type`.
    package init(ggufCode: Int) {
        switch ggufCode {
        case 1, 6: self = .normal
        case 3: self = .control
        case 4: self = .userDefined
        default: self = .unused
        }
    }
}

extension Vocabulary {
    /// Files often name only one of the tokens that their model ends a turn with.
    private static let endMarkers = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"]

    /// Reads a byte-level vocabulary, whose normal tokens are spelled in the ``ByteAlphabet``.
    init(byteLevel file: GGUFFile, spellings: ByteStrings, startsWithBeginningByDefault: Bool) throws {
        let kinds = try file.required("tokenizer.ggml.token_type", \.integers).map(Kind.init(ggufCode:))
        guard kinds.count == spellings.count else {
            throw file.invalid("it has \(spellings.count) tokens but \(kinds.count) token types")
        }
        var pieces = ByteStrings()
        var piece: [UInt8] = []
        for (index, kind) in kinds.enumerated() {
            piece.removeAll(keepingCapacity: true)
            spellings.withBytes(at: index) { spelling in
                if kind == .normal { ByteAlphabet.decode(spelling, into: &piece) } else { piece += spelling }
            }
            piece.withUnsafeBytes { pieces.append($0) }
        }
        self.init(pieces: pieces, kinds: kinds)

        func token(_ role: String) throws -> Token? {
            guard let index = try file.optional("tokenizer.ggml.\(role)_token_id", \.integer) else { return nil }
            guard kinds.indices.contains(index) else {
                throw file.invalid("its \(role) token is not in its vocabulary")
            }
            return Token(index)
        }
        beginningOfSequence = try token("bos")
        endOfSequence = try token("eos")
        endOfGeneration = Set(
            try ["eos", "eot", "eom"].compactMap(token) + Self.endMarkers.compactMap(marker(spelled:)))
        startsWithBeginningOfSequence =
            try file.optional("tokenizer.ggml.add_bos_token", \.bool) ?? startsWithBeginningByDefault
        chatTemplate = try file.chatTemplate()
    }
}
