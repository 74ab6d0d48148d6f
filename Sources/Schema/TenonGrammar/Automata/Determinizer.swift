import TenonSchema
import TenonSupport

/// The subset construction, for the texts in which a pattern is found.
///
/// Lookarounds and word boundaries are taken to hold, so with them the result accepts too much.
struct Determinizer {
    private struct Subset: Hashable {
        var readers: [Int] = []
        var isAccepting: Bool = false
        /// Once a match has been found, the rest of the text does not matter.
        var isSettled: Bool = false
    }

    private static let maximumWork: Int = 4_000_000

    private(set) var isExact: Bool = true
    private let nfa: NFA
    /// Runs of code points that no set of the pattern divides. Runs that belong to the same sets are of one kind.
    private var runs: [(low: UInt32, high: UInt32, kind: Int)] = []
    private var kinds = Interner<BitSet>()
    private var subsets = Interner<Subset>()
    private var visits: [Int]
    private var work: Int = 0

    init(_ nfa: NFA) {
        self.nfa = nfa
        visits = [Int](repeating: -1, count: nfa.states.count * 2)
    }

    /// The automaton, or `nil` if it would be too large.
    mutating func run() -> DFA? {
        guard findRuns() else { return nil }
        var draft = DFA.Draft()
        _ = subsets.number(of: closure(of: [], isAtStart: true))
        while draft.stateCount < subsets.values.count {
            let subset = subsets[draft.stateCount]
            var targets: [Int] = []
            for kind in kinds.values {
                targets.append(subsets.number(of: subset.isSettled ? subset : successor(of: subset, on: kind)))
                if work > Self.maximumWork { return nil }
            }
            for run in runs { draft.addEdge(run.low, run.high, to: targets[run.kind]) }
            draft.endState(isAccepting: subset.isAccepting)
            work += runs.count
            if draft.isTooLarge { return nil }
        }
        return DFA(draft)
    }

    private mutating func findRuns() -> Bool {
        let cuts = nfa.sets.flatMap(\.ranges).flatMap { [$0.lowerBound, $0.upperBound + 1] }
        let sorted = Set(cuts + [0, ScalarSet.largest + 1]).sorted()
        work += sorted.count * nfa.sets.count
        guard work <= Self.maximumWork else { return false }
        for (low, end) in zip(sorted, sorted.dropFirst()) {
            var sets = BitSet(count: nfa.sets.count)
            for (index, set) in nfa.sets.enumerated() where set.contains(low) { sets.insert(index) }
            runs.append((low, end - 1, kinds.number(of: sets)))
        }
        return true
    }

    private mutating func successor(of subset: Subset, on sets: BitSet) -> Subset {
        var advanced: [Int] = []
        for reader in subset.readers {
            if case .read(let set, let next) = nfa.states[reader], sets.contains(set) { advanced.append(next) }
        }
        work += subset.readers.count
        return closure(of: advanced, isAtStart: false)
    }

    /// What `states` reach without reading, together with a match that starts here.
    private mutating func closure(of states: [Int], isAtStart: Bool) -> Subset {
        var subset = Subset()
        var pending = states.map { ($0, false) }
        pending.append((nfa.start, false))
        let visit = work
        work += 8
        while let (state, isAtEnd) = pending.popLast() {
            let slot = state * 2 + (isAtEnd ? 1 : 0)
            guard visits[slot] != visit else { continue }
            visits[slot] = visit
            work += 1
            switch nfa.states[state] {
            case .read:
                if !isAtEnd { subset.readers.append(state) }
            case .fork(let first, let second):
                pending.append((first, isAtEnd))
                pending.append((second, isAtEnd))
            case .anchor(.start, let next):
                if isAtStart { pending.append((next, isAtEnd)) }
            case .anchor(.end, let next):
                pending.append((next, true))
            case .anchor(_, let next), .look(_, _, let next):
                isExact = false
                pending.append((next, isAtEnd))
            case .accept:
                guard isAtEnd else { return Subset(isAccepting: true, isSettled: true) }
                subset.isAccepting = true
            }
        }
        subset.readers.sort()
        return subset
    }
}
