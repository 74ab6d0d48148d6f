/// A pattern as a nondeterministic automaton, by Thompson's construction.
package struct NFA: Sendable {
    package enum State: Sendable {
        /// Reads a member of `sets[set]`.
        case read(set: Int, next: Int)
        case fork(Int, Int)
        case anchor(Pattern.Anchor, next: Int)
        case look(Int, isNegated: Bool, next: Int)
        case accept
    }

    /// The most parts that a pattern may have once its counted repetitions are written out.
    static let maximumSize: Int = 200_000

    package private(set) var states: [State] = [.accept]
    package private(set) var sets: [ScalarSet] = []
    package private(set) var start: Int = 0
    private var setIndices: [ScalarSet: Int] = [:]
    private var looks: [NFA] = []
    /// A lookahead is read from right to left, which finds all the places where it holds in one pass.
    private let isReversed: Bool

    package init(_ syntax: Pattern.Syntax) throws(Pattern.Fault) {
        guard Self.size(of: syntax) <= Self.maximumSize else {
            throw Pattern.Fault(reason: "its repetitions come to more than \(Self.maximumSize) parts; use maxLength")
        }
        self.init(syntax, isReversed: false)
    }

    private init(_ syntax: Pattern.Syntax, isReversed: Bool) {
        self.isReversed = isReversed
        start = add(syntax, then: 0)
    }

    private static func size(of syntax: Pattern.Syntax) -> Int {
        let size: Int =
            switch syntax {
            case .scalar, .anchor: 0
            case .sequence(let parts), .choice(let parts): parts.reduce(0) { $0 + Self.size(of: $1) }
            case .repeated(let body, let min, let max): Self.size(of: body) * (max ?? min + 1)
            case .look(let body, _, _): Self.size(of: body)
            }
        return min(size, maximumSize) + 1
    }

    private mutating func add(_ state: State) -> Int {
        states.append(state)
        return states.count - 1
    }

    private mutating func add(_ syntax: Pattern.Syntax, then next: Int) -> Int {
        switch syntax {
        case .scalar(let set):
            let index = setIndices[set] ?? sets.count
            if index == sets.count {
                setIndices[set] = index
                sets.append(set)
            }
            return add(.read(set: index, next: next))
        case .sequence(let parts):
            return (isReversed ? parts : parts.reversed()).reduce(next) { add($1, then: $0) }
        case .choice(let options):
            let starts = options.map { add($0, then: next) }
            return starts.dropFirst().reduce(starts[0]) { add(.fork($0, $1)) }
        case .repeated(let body, let min, let max):
            var start = next
            if let max {
                for _ in min..<max { start = add(.fork(add(body, then: start), next)) }
            } else {
                start = add(.accept)
                let again = add(body, then: start)
                states[start] = .fork(again, next)
            }
            return (0..<min).reduce(start) { start, _ in add(body, then: start) }
        case .anchor(let anchor):
            return add(.anchor(anchor, next: next))
        case .look(let body, let isBehind, let isNegated):
            looks.append(NFA(body, isReversed: !isBehind))
            return add(.look(looks.count - 1, isNegated: isNegated, next: next))
        }
    }

    /// For each position in `text`, from 0 to its length, whether a match ends there.
    func matchEnds(in text: [UInt32]) -> [Bool] {
        let holds = looks.map { $0.matchEnds(in: text) }
        var ends = [Bool](repeating: false, count: text.count + 1)
        var visitedAt = [Int](repeating: -1, count: states.count)
        var pending = [Int]()
        var advanced = [Int]()
        for step in 0...text.count {
            let position = isReversed ? text.count - step : step
            let scalar: UInt32? = step == text.count ? nil : text[isReversed ? position - 1 : position]
            pending.append(start)
            while let state = pending.popLast() {
                guard visitedAt[state] != step else { continue }
                visitedAt[state] = step
                switch states[state] {
                case .read(let set, let next): if let scalar, sets[set].contains(scalar) { advanced.append(next) }
                case .fork(let first, let second): pending += [first, second]
                case .anchor(let anchor, let next): if anchor.holds(at: position, in: text) { pending.append(next) }
                case .look(let look, let isNegated, let next):
                    if holds[look][position] != isNegated { pending.append(next) }
                case .accept: ends[position] = true
                }
            }
            swap(&pending, &advanced)
        }
        return ends
    }
}

extension Pattern.Anchor {
    fileprivate func holds(at position: Int, in text: [UInt32]) -> Bool {
        func isWord(_ index: Int) -> Bool { text.indices.contains(index) && ScalarSet.word.contains(text[index]) }
        return switch self {
        case .start: position == 0
        case .end: position == text.count
        case .wordBoundary: isWord(position - 1) != isWord(position)
        case .notWordBoundary: isWord(position - 1) == isWord(position)
        }
    }
}
