#if Llama
    import CLlama
    import TenonEngine
    import TenonGGUF

    /// libllama's tokenizer, for the vocabularies that ``BytePairTokenizer`` does not cover.
    struct LlamaTokenizer: Tokenizer {
        let vocabulary: Vocabulary
        private let model: LlamaModel

        init(_ model: LlamaModel, file: GGUFFile) throws {
            let source: OpaquePointer? = model.vocabulary
            let tokens: Range<Token> = 0..<llama_vocab_n_tokens(source)
            let pieces = ByteStrings(tokens.lazy.map { Self.piece(of: $0, in: source) })
            let kinds = tokens.map {
                Self.kind(llama_vocab_get_attr(source, $0), piece: pieces[Int($0)])
            }
            var vocabulary = Vocabulary(pieces: pieces, kinds: kinds)
            vocabulary.endOfGeneration = Set(tokens.filter { llama_vocab_is_eog(source, $0) })
            vocabulary.beginningOfSequence = [llama_vocab_bos(source)].first(where: tokens.contains)
            vocabulary.endOfSequence = [llama_vocab_eos(source)].first(where: tokens.contains)
            vocabulary.startsWithBeginningOfSequence = llama_vocab_get_add_bos(source)
            vocabulary.chatTemplate = try file.chatTemplate()
            self.vocabulary = vocabulary
            self.model = model
        }

        /// libllama finds some markers even when it is told not to, so each of those is encoded again in two halves.
        func encode(_ text: String) -> [Token] {
            tokenize(text).flatMap { token -> [Token] in
                guard vocabulary.kind(of: token) != .normal else { return [token] }
                let scalars = Array(vocabulary.text(of: [token]).unicodeScalars)
                guard scalars.count > 1, scalars.count <= text.unicodeScalars.count else { return [] }
                return [scalars[..<(scalars.count / 2)], scalars[(scalars.count / 2)...]]
                    .flatMap { encode(String(String.UnicodeScalarView($0))) }
            }
        }

        private func tokenize(_ text: String) -> [Token] {
            let size = Int32(clamping: text.utf8.count)
            return Self.filling(guess: text.utf8.count + 1) {
                llama_tokenize(model.vocabulary, text, size, $0, $1, false, false)
            }
        }

        private static func piece(of token: Token, in vocabulary: OpaquePointer?) -> [UInt8] {
            filling(guess: 32) { llama_token_to_piece(vocabulary, token, $0, $1, 0, true) }.map(UInt8.init(bitPattern:))
        }

        private static func kind(_ attributes: llama_token_attr, piece: ArraySlice<UInt8>) -> Vocabulary.Kind {
            func has(_ attribute: llama_token_attr) -> Bool { attributes.rawValue & attribute.rawValue != 0 }
            if has(LLAMA_TOKEN_ATTR_CONTROL) { return .control }
            guard has(LLAMA_TOKEN_ATTR_USER_DEFINED) else {
                return has(LLAMA_TOKEN_ATTR_NORMAL) || has(LLAMA_TOKEN_ATTR_BYTE) ? .normal : .unused
            }
            // Gemma and others add runs of spaces and single characters this way, and those are ordinary text.
            let text = String(decoding: piece, as: UTF8.self)
            return text.unicodeScalars.count == 1 || text.allSatisfy(\.isWhitespace) ? .normal : .userDefined
        }

        /// Calls a function that returns how much of a buffer it filled, or minus the size that it needs.
        private static func filling<Element: FixedWidthInteger>(
            guess: Int, _ fill: (UnsafeMutablePointer<Element>?, Int32) -> Int32
        ) -> [Element] {
            var buffer = [Element](repeating: 0, count: guess)
            let count = Int(fill(&buffer, Int32(clamping: guess)))
            return count < -guess ? filling(guess: -count, fill) : Array(buffer.prefix(max(count, 0)))
        }
    }
#endif
