import TenonEngine

/// Free text, up to the end of the model's turn or to a text that starts something else.
struct Prose: Constraint {
    /// What ends the text early.
    enum Stop: Sendable {
        /// One of these texts, anywhere.
        case at([String])
        /// This text, if it comes before anything else.
        case atStart(String)
        /// One of these texts at the start, or anything that rules that out.
        case onceDecided([String])

        var texts: [String] {
            switch self {
            case .atStart(let text): [text]
            case .at(let texts), .onceDecided(let texts): texts
            }
        }

        /// This stop with more texts, if it is one that may come anywhere.
        func alsoAt(_ more: [String]) -> Stop { if case .at(let texts) = self { .at(texts + more) } else { self } }
    }

    private let vocabulary: Vocabulary
    private let stop: Stop?
    private let stopBytes: [[UInt8]]
    /// The end of the output, from where the stop text may have begun.
    private var held: [UInt8] = []
    private var isAtStart: Bool = true

    private(set) var allowedTokens: TokenSet
    private(set) var isFinished: Bool = false
    /// Whether the stop text was written.
    private(set) var reachedStop: Bool = false

    var forcedBytes: [UInt8] { [] }

    /// Beside `textTokens`, a marker that spells the stop is allowed, and no other.
    init(vocabulary: Vocabulary, textTokens: TokenSet, stop: Stop?, mayEndTurn: Bool) {
        self.vocabulary = vocabulary
        self.stop = stop
        stopBytes = stop?.texts.map { Array($0.utf8) } ?? []
        allowedTokens = textTokens
        for marker in stop?.texts.compactMap(vocabulary.marker) ?? [] { allowedTokens[marker] = true }
        for token in vocabulary.endOfGeneration { allowedTokens[token] = mayEndTurn }
    }

    /// The same, for text that goes on from other text, so that whitespace at its start counts.
    var continuing: Prose {
        var prose = self
        prose.isAtStart = false
        return prose
    }

    mutating func advance(_ token: Token) { _ = read(token) }

    /// Advances, and returns the bytes that are now known to be prose. Whitespace at the start is dropped.
    mutating func read(_ token: Token) -> [UInt8] {
        if vocabulary.endOfGeneration.contains(token) {
            isFinished = true
            return release(held.count)
        }
        held += vocabulary.bytes(of: token)
        if isAtStart { held = Array(held.drop { $0 <= UInt8(ascii: " ") }) }
        let start = possibleStop ?? held.count
        reachedStop = stopBytes.contains { held[start...].starts(with: $0) }
        if case .onceDecided = stop, start > 0 { isFinished = true } else { isFinished = reachedStop }
        return release(start)
    }

    /// Where in ``held`` the stop text, or as much of it as fits, begins.
    private var possibleStop: Int? {
        func matches(at start: Int) -> Bool { stopBytes.contains { zip(held[start...], $0).allSatisfy(==) } }
        return switch stop {
        case .at: held.indices.first(where: matches)
        case .atStart, .onceDecided: isAtStart && matches(at: 0) ? 0 : nil
        case nil: nil
        }
    }

    private mutating func release(_ count: Int) -> [UInt8] {
        defer { held.removeFirst(count) }
        if count > 0 { isAtStart = false }
        return Array(held[..<count])
    }
}
