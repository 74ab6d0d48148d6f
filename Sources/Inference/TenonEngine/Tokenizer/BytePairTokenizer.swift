package import TenonGGUF

/// Byte-level byte-pair encoding, as GPT-2, SmolLM, Qwen and Llama 3 use it.
package struct BytePairTokenizer: Tokenizer {
    /// Two neighbouring pieces of a word that a rule would join. The earliest rule goes first, from the left.
    private struct Merge: Comparable {
        let rank: Int32
        let start: Int
        let middle: Int
        let end: Int

        static func < (left: Merge, right: Merge) -> Bool { (left.rank, left.start) < (right.rank, right.start) }
    }

    package let vocabulary: Vocabulary
    private let preTokenizer: PreTokenizer
    /// Only the normal tokens, which is why no text can encode to a marker.
    private let tokens: ByteStringIndex
    /// Each rule is two spellings with a space between them.
    private let rules: ByteStringIndex

    /// Reads the tokenizer and the chat template of a model, and none of its weights.
    package init(_ file: GGUFFile) throws {
        preTokenizer = try Self.preTokenizer(of: file)
        let spellings = try file.required("tokenizer.ggml.tokens", \.strings)
        let vocabulary = try Vocabulary(
            byteLevel: file, spellings: spellings, startsWithBeginningByDefault: preTokenizer == .llama3)
        self.vocabulary = vocabulary
        tokens = ByteStringIndex(spellings) { vocabulary.kind(of: Token($0)) == .normal }
        rules = ByteStringIndex(try file.required("tokenizer.ggml.merges", \.strings))
    }

    /// Throws `unsupportedModel` if the file needs another kind of tokenizer.
    @discardableResult
    package static func preTokenizer(of file: GGUFFile) throws -> PreTokenizer {
        let model = try file.required("tokenizer.ggml.model", \.string)
        guard model == "gpt2" else { throw file.unsupported("the tokenizer \(model.quoted)") }
        let name = try file.optional("tokenizer.ggml.pre", \.string) ?? "default"
        guard let preTokenizer = PreTokenizer(ggufName: name) else {
            throw file.unsupported("the pre-tokenizer \(name.quoted)")
        }
        return preTokenizer
    }

    package func encode(_ text: String) -> [Token] {
        let scalars = Array(text.unicodeScalars)
        var result: [Token] = []
        for range in preTokenizer.words(in: scalars) {
            var word: [UInt8] = []
            for scalar in scalars[range] {
                UTF8.encode(scalar) { word += ByteAlphabet.spellings[Int($0)] }
            }
            // Llama 3 has tokens for whole words that its rules cannot reach.
            if preTokenizer == .llama3, let token = tokens.position(of: word[...]) {
                result.append(token)
            } else {
                for piece in merged(word) { append(word[piece], to: &result) }
            }
        }
        return result
    }

    /// A piece without a token falls back to single bytes. SmolLM lacks even some of those, and they are dropped.
    private func append(_ piece: ArraySlice<UInt8>, to result: inout [Token]) {
        if let token = tokens.position(of: piece) {
            result.append(token)
        } else {
            result += characters(in: piece).compactMap { tokens.position(of: piece[$0]) }
        }
    }

    private func characters(in spelling: ArraySlice<UInt8>) -> [Range<Int>] {
        spelling.indices.filter { !UTF8.isContinuation(spelling[$0]) }.map { $0..<$0 + (spelling[$0] < 0x80 ? 1 : 2) }
    }

    /// Applies the rules to a word. The queue keeps a word of a million letters from taking quadratic time.
    private func merged(_ word: [UInt8]) -> [Range<Int>] {
        var endOfPiece = [Int?](repeating: nil, count: word.count + 1)
        var startOfPiece = endOfPiece
        var queue = MinHeap<Merge>()
        var rule: [UInt8] = []
        func offerMerge(at middle: Int) {
            guard let start = startOfPiece[middle], let end = endOfPiece[middle] else { return }
            rule.replaceSubrange(rule.indices, with: word[start..<end])
            rule.insert(UInt8(ascii: " "), at: middle - start)
            guard let rank = rules.position(of: rule[...]) else { return }
            queue.insert(Merge(rank: rank, start: start, middle: middle, end: end))
        }

        for character in characters(in: word[...]) {
            endOfPiece[character.lowerBound] = character.upperBound
            startOfPiece[character.upperBound] = character.lowerBound
            offerMerge(at: character.lowerBound)
        }
        while let merge = queue.popMin() {
            guard endOfPiece[merge.start] == merge.middle, endOfPiece[merge.middle] == merge.end else { continue }
            endOfPiece[merge.start] = merge.end
            endOfPiece[merge.middle] = nil
            startOfPiece[merge.end] = merge.start
            offerMerge(at: merge.start)
            offerMerge(at: merge.end)
        }
        return word.indices.compactMap { start in endOfPiece[start].map { start..<$0 } }
    }
}
