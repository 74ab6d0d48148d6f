/// A vocabulary, arranged for computing masks. Make one for each model.
package final class TokenIndex: Sendable {
    let count: Int
    /// Every token that is text, by bytes.
    let all: TokenTree
    /// The tokens that stay inside a string, which are nearly all of them.
    let plain: PlainTokens
    /// The tokens with a quotation mark, a backslash or a control character, by bytes.
    let punctuated: TokenTree
    private let spellings: [[UInt8]]

    /// - Parameters:
    ///   - count: The size of the vocabulary.
    ///   - bytes: A token's text, or `nil` for a marker or a reserved token, which only ``Grammar/token(_:)`` allows.
    package init(count: Int, bytes: (Int32) -> ArraySlice<UInt8>?) {
        let spellings: [[UInt8]] = (0..<Int32(count)).map { Array(bytes($0) ?? []) }
        let sorted: [Int] = spellings.indices.filter { !spellings[$0].isEmpty }
            .sorted { spellings[$0].lexicographicallyPrecedes(spellings[$1]) }
        func tree(of tokens: [Int]) -> TokenTree {
            TokenTree(tokens.map { (Int32($0), spellings[$0].map(UInt32.init)) })
        }
        func isPunctuated(_ token: Int) -> Bool {
            spellings[token].contains { $0 < 0x20 || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: "\\") }
        }
        self.count = count
        self.spellings = spellings
        all = tree(of: sorted)
        punctuated = tree(of: sorted.filter(isPunctuated))
        plain = PlainTokens(sorted.filter { !isPunctuated($0) }.map { (Int32($0), spellings[$0]) }, count: count)
    }

    /// A token that consists of `byte` alone.
    func token(spelling byte: UInt8) -> Int32? {
        all.trie.children(of: 0, in: UInt32(byte)...UInt32(byte)).first
            .flatMap { all.trie.nodes[$0].ownWords.first }.map { all.tokens[$0] }
    }

    /// Empty for a token that is not text, or not in the vocabulary.
    func bytes(of token: Int32) -> ArraySlice<UInt8> {
        spellings.indices.contains(Int(token)) ? spellings[Int(token)][...] : []
    }
}
