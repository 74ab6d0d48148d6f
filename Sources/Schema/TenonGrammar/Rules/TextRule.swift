/// The strings of a ``Language``, with what it takes to tell whether a beginning can be completed.
final class TextRule: Sendable {
    static let anyText = TextRule(.anyText)
    private static let maximumWork: Int = 4_000_000

    let dfa: DFA
    let lengths: Counts
    /// Whether only the length is limited.
    let isFreeText: Bool
    /// A value that a person might write, where one is known.
    let example: String?
    /// Whether the minimum length had to be dropped, because checking it would take too large a table.
    let ignoresMinimum: Bool
    /// `overshoots[n][state]` is how far the shortest completion of at least `n` characters goes beyond `n`.
    /// The last row stands for all later ones.
    private let overshoots: [[Int]]

    var language: Language { Language(dfa).limited(to: lengths) }
    /// Whether every text can be continued to a member.
    var allowsAnyBeginning: Bool { dfa.isTotal && lengths.max == .max }
    var isEmpty: Bool { !canFinish(from: 0, count: 0) }

    init(_ language: Language, example: String? = nil) {
        let dfa = language.dfa
        let minimum = language.lengths.lowerBound
        var rows: [[Int]] = [dfa.distances]
        var isAbandoned = false
        while rows.count <= minimum, !isAbandoned, let last = rows.last {
            let row: [Int] = dfa.states.map { dfa.edges(from: $0).reduce(Int.max) { min($0, last[$1.target]) } }
            if row == last { break }
            rows.append(row)
            isAbandoned = rows.count * (dfa.edgeCount + dfa.states.count + 16) > Self.maximumWork
        }
        self.dfa = dfa
        self.example = example
        isFreeText = dfa.acceptsAll
        ignoresMinimum = isAbandoned
        overshoots = isAbandoned ? [dfa.distances] : rows
        lengths = Counts(min: isAbandoned ? 0 : minimum, max: language.lengths.upperBound)
    }

    /// The fewest characters that complete a string of `count` characters that has led to `state`.
    func shortestCompletion(from state: Int, count: Int) -> Int? {
        let missing = max(lengths.min - count, 0)
        let overshoot = overshoots[min(missing, overshoots.count - 1)][state]
        return overshoot < .max && overshoot <= lengths.max - count - missing ? missing + overshoot : nil
    }

    func canFinish(from state: Int, count: Int) -> Bool { shortestCompletion(from: state, count: count) != nil }

    /// Whether one of `scalars` can come next.
    func canRead(_ scalars: ClosedRange<UInt32>, from state: Int, count: Int) -> Bool {
        dfa.target(from: state, onAnyOf: scalars) { canFinish(from: $0, count: count + 1) } != nil
    }

    func canEnd(at state: Int, count: Int) -> Bool { count >= lengths.min && dfa.accepts(state) }
}
