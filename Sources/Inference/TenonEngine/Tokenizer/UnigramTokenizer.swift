import FoundationEssentials
package import TenonGGUF
import TenonSupport

/// SentencePiece's unigram model, which cuts each word into the pieces that are likeliest together.
package struct UnigramTokenizer: Sendable {
    /// The best way found to cut a word up to some byte: its score, and its last piece.
    private struct Cut {
        var score: Double = -.infinity
        var start: Int = 0
        var token: Token = 0
    }

    /// The value of `tokenizer.ggml.model`.
    package static let name: String = "t5"

    /// Stands before each word.
    private static let wordMark: [UInt8] = Array("▁".utf8)
    /// How much less likely than the rarest piece a character is that has none.
    private static let unknownPenalty: Double = 10
    /// SentencePiece makes pieces of up to 16 characters. A limit keeps a word's cost in proportion to its length.
    private static let longestPiece: Int = 64

    /// The tokens that a text stands between.
    package let opening: Token
    package let closing: Token

    private let unknown: Token
    private let unknownScore: Double
    private let characters: CharacterMap
    private let pieces: ByteStringIndex
    private let scores: [Float]

    package init(_ file: GGUFFile) throws {
        guard try file.required("tokenizer.ggml.model", \.string) == Self.name else {
            throw TenonError(.unsupportedModel, "\(file.url.path) has no unigram tokenizer. Use minilm.")
        }
        let spellings = try file.required("tokenizer.ggml.tokens", \.strings)
        let kinds = try file.required("tokenizer.ggml.token_type", \.integers)
        let scores = try file.required("tokenizer.ggml.scores", \.floats)
        guard kinds.count == spellings.count, scores.count == spellings.count, scores.allSatisfy(\.isFinite) else {
            throw file.invalid("not every token has a type and a score")
        }
        guard let characters = CharacterMap(try file.required("tokenizer.ggml.precompiled_charsmap", \.bytes)) else {
            throw file.invalid("its table of characters is damaged")
        }
        func token(_ role: String) throws -> Token {
            let index = try file.required("tokenizer.ggml.\(role)_token_id", \.integer)
            guard kinds.indices.contains(index) else {
                throw file.invalid("its \(role) token is not in its vocabulary")
            }
            return Token(index)
        }
        (opening, closing, unknown) = try (token("bos"), token("eos"), token("unknown"))
        unknownScore = Double(scores.min() ?? 0) - Self.unknownPenalty
        pieces = ByteStringIndex(spellings) { Vocabulary.Kind(ggufCode: kinds[$0]) == .normal }
        self.characters = characters
        self.scores = scores
    }

    /// Encodes `text` as plain text: the spelling of a marker is cut up like any other word.
    package func encode(_ text: String) -> [Token] {
        characters.normalized(text).unicodeScalars.split { $0.properties.isWhitespace || $0 == "▁" }
            .flatMap { encode(word: Self.wordMark + Substring($0).utf8) }
    }

    private func encode(word: [UInt8]) -> [Token] {
        let bounds: [Int] = word.indices.filter { !UTF8.isContinuation(word[$0]) } + [word.count]
        var cuts = [Cut](repeating: Cut(), count: word.count + 1)
        cuts[0].score = 0
        for (index, start) in bounds.enumerated() {
            for end in bounds[(index + 1)...].prefix(while: { $0 - start <= Self.longestPiece }) {
                let known: Token? = pieces.position(of: word[start..<end])
                guard known != nil || end == bounds[index + 1] else { continue }
                let score = cuts[start].score + (known.map { Double(scores[Int($0)]) } ?? unknownScore)
                if score > cuts[end].score { cuts[end] = Cut(score: score, start: start, token: known ?? unknown) }
            }
        }
        var backwards: [Token] = []
        var end = word.count
        while end > 0 {
            // A run of unknown characters is one token.
            if cuts[end].token != unknown || backwards.last != unknown { backwards.append(cuts[end].token) }
            end = cuts[end].start
        }
        return backwards.reversed()
    }
}
