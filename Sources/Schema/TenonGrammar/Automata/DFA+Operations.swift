import TenonSchema

extension DFA {
    /// Accepts the texts whose length is in `lengths`, unless that takes too many states.
    init?(lengths: ClosedRange<Int>) {
        let last = lengths.upperBound == .max ? lengths.lowerBound : lengths.upperBound
        guard last < Self.maximumEdges else { return nil }
        var draft = Draft()
        for count in 0...last {
            if count < lengths.upperBound { draft.addEdge(0, ScalarSet.largest, to: min(count + 1, last)) }
            draft.endState(isAccepting: lengths.contains(count))
        }
        self.init(draft)
    }

    init(words: [String]) { self.init(Trie(sortedTexts: words.sorted { $0.precedes($1) })) }

    /// Accepts the texts that this automaton does not.
    var complement: Self {
        var draft = Draft()
        let elsewhere = states.count
        for state in states {
            var next: UInt32 = 0
            for edge in edges(from: state) {
                if next < edge.low { draft.addEdge(next, edge.low - 1, to: elsewhere) }
                draft.addEdge(edge.low, edge.high, to: edge.target)
                next = edge.high + 1
            }
            if next <= ScalarSet.largest { draft.addEdge(next, ScalarSet.largest, to: elsewhere) }
            draft.endState(isAccepting: !accepts(state))
        }
        draft.addEdge(0, ScalarSet.largest, to: elsewhere)
        draft.endState(isAccepting: true)
        return Self(draft)
    }

    /// Accepts the texts that both automata do, unless that takes too many states.
    func intersection(_ other: Self) -> Self? {
        var draft = Draft()
        var numbers = IntegerTable()
        var pairs: [(Int, Int)] = [(0, 0)]
        numbers.insert(0, for: 0)
        while draft.stateCount < pairs.count {
            let (state, otherState) = pairs[draft.stateCount]
            var lefts = edges(from: state)
            var rights = other.edges(from: otherState)
            while let left = lefts.first, let right = rights.first {
                let low = max(left.low, right.low)
                let high = min(left.high, right.high)
                if left.high == high { lefts.removeFirst() } else { rights.removeFirst() }
                guard low <= high else { continue }
                let key = UInt64(left.target << 32 | right.target)
                let target = numbers[key] ?? pairs.count
                if target == pairs.count {
                    numbers.insert(target, for: key)
                    pairs.append((left.target, right.target))
                }
                draft.addEdge(low, high, to: target)
            }
            draft.endState(isAccepting: accepts(state) && other.accepts(otherState))
            if draft.isTooLarge { return nil }
        }
        return Self(draft)
    }
}
