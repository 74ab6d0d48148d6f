import TenonSchema

/// The tokens that consist of characters that need no escape, by code points. The last may be cut short.
struct PlainTokens: Sendable {
    /// What lies below a node of the tree.
    struct Subtree {
        /// The first bytes of the characters.
        var bytes = ByteSet()
        /// The most characters on any path.
        var height: Int = 0
    }

    let tree: TokenTree
    let subtrees: [Subtree]
    /// The code points that each unfinished character can become. Their labels follow those of the code points.
    private let unfinished: [ClosedRange<UInt32>]
    /// `byLength[n]` holds the tokens of at most `n` characters.
    private let byLength: [BitSet]

    /// Leaves out the tokens that are not valid UTF-8 from their first byte.
    init(_ sorted: [(token: Int32, bytes: [UInt8])], count: Int) {
        var ranges = Interner<ClosedRange<UInt32>>()
        let spellings: [(token: Int32, labels: [UInt32])] = sorted.compactMap { token, bytes in
            var labels = [UInt32]()
            var spelling = Spelling.whole
            labels.reserveCapacity(bytes.count)
            for byte in bytes {
                switch spelling.step(byte, quoting: .raw, escapesAnything: false) {
                case .partial(let next): spelling = next
                case .character(let scalar):
                    labels.append(scalar)
                    spelling = .whole
                case nil: return nil
                }
            }
            if case .utf8(let low, let high, _) = spelling {
                labels.append(ScalarSet.largest + 1 + UInt32(ranges.number(of: low...high)))
            }
            return (token, labels)
        }
        let tree = TokenTree(spellings)
        var subtrees = [Subtree](repeating: Subtree(), count: tree.trie.nodes.count)
        for index in subtrees.indices.reversed() {
            for child in tree.trie.nodes[index].children {
                let label = tree.trie.nodes[child].label
                let scalar: UInt32 =
                    label > ScalarSet.largest ? ranges[Int(label - ScalarSet.largest - 1)].lowerBound : label
                subtrees[index].bytes |= subtrees[child].bytes
                subtrees[index].bytes.insertFirstBytes(from: scalar, to: scalar)
                subtrees[index].height = max(subtrees[index].height, subtrees[child].height + 1)
            }
        }
        var byLength = [BitSet](repeating: BitSet(count: count), count: subtrees[0].height + 1)
        for (token, labels) in spellings { byLength[labels.count].insert(Int(token)) }
        for length in byLength.indices.dropFirst() { byLength[length].formUnion(byLength[length - 1]) }
        self.tree = tree
        self.subtrees = subtrees
        self.byLength = byLength
        unfinished = ranges.values
    }

    var longest: Int { byLength.count - 1 }

    func tokens(ofAtMost length: Int) -> BitSet { byLength[min(length, longest)] }

    /// What the character with this label can become, if it is unfinished.
    func completions(of label: UInt32) -> ClosedRange<UInt32>? {
        label > ScalarSet.largest ? unfinished[Int(label - ScalarSet.largest - 1)] : nil
    }
}
