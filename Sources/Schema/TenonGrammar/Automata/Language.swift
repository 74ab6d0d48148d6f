import Synchronization
import TenonSchema

/// A set of texts: those that an automaton accepts and whose length is in a range.
struct Language: Sendable {
    private(set) var dfa: DFA
    private(set) var lengths: ClosedRange<Int> = 0...Int.max
    /// Why the set holds more texts than it should, if it does.
    private(set) var excess: String?

    static let anyText: Self = Self(.anyText)
    private static let tooLarge: String = "needs too large an automaton"
    private static let formats = Mutex<[Format: Self]>([:])

    init(_ dfa: DFA, excess: String? = nil) {
        self.dfa = dfa
        self.excess = excess
    }

    init(_ pattern: Pattern) {
        self.init(containing: pattern.syntax)
        lengths = pattern.length
    }

    init(_ format: Format) {
        self = Self.formats.withLock { formats in
            let language: Self = formats[format] ?? (try? format.pattern()).map(Self.init) ?? .anyText
            formats[format] = language
            return language
        }
    }

    /// The texts in which `syntax` is found.
    init(containing syntax: Pattern.Syntax) {
        if case .sequence(let parts) = syntax, case let head = parts.prefix(while: \.isAboutTheStart),
            head.contains(.anchor(.start)), head.contains(where: { $0 != .anchor(.start) })
        {
            // Lookaheads at the start are conditions on the whole text.
            self.init(containing: .sequence([.anchor(.start)] + parts[head.endIndex...]))
            for case .look(let body, _, let isNegated) in head {
                let ahead = Self(containing: .sequence([.anchor(.start), body]))
                self = intersection(isNegated ? ahead.complement : ahead)
            }
        } else if var determinizer = (try? NFA(syntax)).map(Determinizer.init), let dfa = determinizer.run() {
            self.init(dfa, excess: determinizer.isExact ? nil : "has a lookaround or a word boundary")
        } else {
            self.init(.anyText, excess: Self.tooLarge)
        }
    }

    init(withoutAnyOf texts: [String]) {
        let options: [Pattern.Syntax] = texts.map { .sequence($0.unicodeScalars.map { .scalar(ScalarSet($0.value)) }) }
        self = options.isEmpty ? .anyText : Self(containing: .choice(options)).complement
    }

    var complement: Self {
        guard excess == nil else { return Self(.anyText, excess: excess) }
        let counted: DFA? = lengths == 0...Int.max ? dfa : DFA(lengths: lengths)?.intersection(dfa)
        return counted.map { Self($0.complement) } ?? Self(.anyText, excess: Self.tooLarge)
    }

    func intersection(_ other: Self) -> Self {
        let both: DFA? = dfa.acceptsAll ? other.dfa : other.dfa.acceptsAll ? dfa : dfa.intersection(other.dfa)
        var result = Self(both ?? dfa, excess: excess ?? other.excess ?? (both == nil ? Self.tooLarge : nil))
        result.lengths = lengths
        return result.limited(to: Counts(min: other.lengths.lowerBound, max: other.lengths.upperBound))
    }

    func limited(to counts: Counts) -> Self {
        let low = max(counts.min, lengths.lowerBound)
        let high = min(counts.max, lengths.upperBound)
        guard low <= high else { return Self(DFA(words: [])) }
        var result = self
        result.lengths = low...high
        return result
    }
}

extension Pattern.Syntax {
    fileprivate var isAboutTheStart: Bool {
        switch self {
        case .anchor(.start), .look(_, isBehind: false, _): true
        default: false
        }
    }
}
