import TenonSchema
import TenonSupport

/// A deterministic automaton over code points that starts in state 0. Every edge leads toward acceptance.
struct DFA: Sendable {
    struct Edge {
        let low: UInt32
        var high: UInt32
        let target: Int
    }

    /// An automaton being written, one state after another, with each state's edges in order.
    struct Draft {
        fileprivate var edges: [Edge] = []
        fileprivate var starts: [Int] = [0]
        fileprivate var distances: [Int] = []

        var stateCount: Int { distances.count }
        var isTooLarge: Bool { edges.count > DFA.maximumEdges }

        mutating func addEdge(_ low: UInt32, _ high: UInt32, to target: Int) {
            if edges.count > starts[stateCount], let last = edges.last, last.target == target, last.high + 1 == low {
                edges[edges.count - 1].high = high
            } else if low < 0xD800 || high > 0xDFFF {
                // No text holds a surrogate, so an edge of nothing else would be a dead end.
                edges.append(Edge(low: low, high: high, target: target))
            }
        }

        mutating func endState(isAccepting: Bool) {
            starts.append(edges.count)
            distances.append(isAccepting ? 0 : .max)
        }
    }

    static let maximumEdges: Int = 200_000
    static let anyText: Self = Self(Trie(sortedWords: [])).complement

    private var edges: [Edge] = []
    private var starts: [Int] = [0]
    /// For each state, the fewest code points that lead to acceptance, or `Int.max`.
    let distances: [Int]
    /// Whether every text can be continued to an accepted one.
    private(set) var isTotal: Bool = true

    var states: Range<Int> { distances.indices }
    var edgeCount: Int { edges.count }
    var isEmpty: Bool { distances[0] == .max }
    var acceptsAll: Bool { isTotal && states.allSatisfy(accepts) }

    init(_ draft: Draft) {
        distances = draft.distancesToAcceptance()
        edges.reserveCapacity(draft.edges.count)
        for state in states {
            var covered: UInt32 = 0
            for edge in draft.edges[draft.starts[state]..<draft.starts[state + 1]] where distances[edge.target] < .max {
                edges.append(edge)
                covered += edge.high - edge.low + 1
            }
            starts.append(edges.count)
            isTotal = isTotal && covered > ScalarSet.largest
        }
    }

    /// Accepts the words of `trie`.
    init(_ trie: Trie) {
        var draft = Draft()
        for node in trie.nodes {
            for child in node.children { draft.addEdge(trie.nodes[child].label, trie.nodes[child].label, to: child) }
            draft.endState(isAccepting: !node.ownWords.isEmpty)
        }
        self.init(draft)
    }

    func accepts(_ state: Int) -> Bool { distances[state] == 0 }

    func edges(from state: Int) -> ArraySlice<Edge> { edges[starts[state]..<starts[state + 1]] }

    func target(from state: Int, on scalar: UInt32) -> Int? {
        let index = firstEdge(from: state, reaching: scalar)
        return index < starts[state + 1] && edges[index].low <= scalar ? edges[index].target : nil
    }

    /// A target that `isWanted`, and to which one of `scalars` leads from `state`.
    func target(from state: Int, onAnyOf scalars: ClosedRange<UInt32>, where isWanted: (Int) -> Bool) -> Int? {
        for index in firstEdge(from: state, reaching: scalars.lowerBound)..<starts[state + 1] {
            guard edges[index].low <= scalars.upperBound else { break }
            if isWanted(edges[index].target) { return edges[index].target }
        }
        return nil
    }

    private func firstEdge(from state: Int, reaching scalar: UInt32) -> Int {
        (starts[state]..<starts[state + 1]).partitionPoint { edges[$0].high >= scalar }
    }
}

extension DFA.Draft {
    /// Searches backward from the accepting states, breadth first.
    fileprivate func distancesToAcceptance() -> [Int] {
        var lastInto = [Int](repeating: -1, count: stateCount)
        var links: [(source: Int, previous: Int)] = []
        links.reserveCapacity(edges.count)
        for state in 0..<stateCount {
            for edge in edges[starts[state]..<starts[state + 1]] {
                links.append((state, lastInto[edge.target]))
                lastInto[edge.target] = links.count - 1
            }
        }
        var distances = distances
        var queue: ArraySlice<Int> = distances.indices.filter { distances[$0] == 0 }[...]
        while let state = queue.popFirst() {
            var link = lastInto[state]
            while link >= 0 {
                if distances[links[link].source] == .max {
                    distances[links[link].source] = distances[state] + 1
                    queue.append(links[link].source)
                }
                link = links[link].previous
            }
        }
        return distances
    }
}
