/// Tokens arranged by their common beginnings.
struct TokenTree: Sendable {
    let trie: Trie
    /// The token of each of the trie's words.
    let tokens: [Int32]

    /// - Parameter spellings: In an order that keeps equal beginnings together and puts a word before its extensions.
    init(_ spellings: [(token: Int32, labels: [UInt32])]) {
        trie = Trie(sortedWords: spellings.map(\.labels))
        tokens = spellings.map(\.token)
    }
}
