import TenonSupport

/// A prefix tree over sorted words. The root is node 0, and the children of a node lie side by side.
struct Trie: Sendable {
    struct Node {
        let label: UInt32
        fileprivate let firstWord: Int32, firstLongerWord: Int32, endWord: Int32
        fileprivate var firstChild: Int32 = 0, endChild: Int32 = 0

        var children: Range<Int> { Int(firstChild)..<Int(endChild) }
        /// The positions of the words that end here.
        var ownWords: Range<Int> { Int(firstWord)..<Int(firstLongerWord) }
        /// The positions of the words that end here or below.
        var words: Range<Int> { Int(firstWord)..<Int(endWord) }
    }

    /// A child always comes after its parent.
    private(set) var nodes: [Node] = []

    init(sortedWords words: [[UInt32]]) {
        func node(_ label: UInt32, over range: Range<Int>, depth: Int) -> Node {
            let longer = range.first { words[$0].count > depth } ?? range.upperBound
            return Node(
                label: label, firstWord: Int32(range.lowerBound), firstLongerWord: Int32(longer),
                endWord: Int32(range.upperBound))
        }
        nodes = [node(0, over: words.indices, depth: 0)]
        var pending: [(index: Int, depth: Int)] = [(0, 0)]
        while let (index, depth) = pending.popLast() {
            var rest = nodes[index].ownWords.upperBound..<nodes[index].words.upperBound
            nodes[index].firstChild = Int32(nodes.count)
            while let first = rest.first {
                let label = words[first][depth]
                let end = rest.first { words[$0][depth] != label } ?? rest.upperBound
                nodes.append(node(label, over: first..<end, depth: depth + 1))
                rest = end..<rest.upperBound
            }
            nodes[index].endChild = Int32(nodes.count)
            for child in nodes[index].children.reversed() { pending.append((child, depth + 1)) }
        }
    }

    /// A tree of the code points of `texts`, which must be in the order of ``Swift/String/precedes(_:)``.
    init(sortedTexts texts: some Sequence<String>) {
        self.init(sortedWords: texts.map { $0.unicodeScalars.map(\.value) })
    }

    /// The children of `node` whose labels are in `labels`.
    func children(of node: Int, in labels: ClosedRange<UInt32>) -> Range<Int> {
        let children = nodes[node].children
        let first = children.partitionPoint { nodes[$0].label >= labels.lowerBound }
        return first..<(first..<children.upperBound).partitionPoint { nodes[$0].label > labels.upperBound }
    }
}

extension String {
    /// Orders strings by code points, which `<` does not.
    func precedes(_ other: String) -> Bool { utf8.lexicographicallyPrecedes(other.utf8) }
}
