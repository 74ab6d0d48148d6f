/// An ECMA-262 regular expression that is searched for in time linear in the text.
package struct Pattern: Sendable {
    package indirect enum Syntax: Equatable, Sendable {
        case scalar(ScalarSet)
        case sequence([Syntax])
        case choice([Syntax])
        case repeated(Syntax, min: Int, max: Int?)
        case anchor(Anchor)
        case look(Syntax, isBehind: Bool, isNegated: Bool)
    }

    package enum Anchor: Sendable {
        case start, end, wordBoundary, notWordBoundary
    }

    /// Why a pattern cannot be used, as a phrase.
    package struct Fault: Error {
        package let reason: String
    }

    package let source: String
    package let syntax: Syntax
    /// The lengths, in code points, that a matching text may have. `syntax` does not repeat this condition.
    package let length: ClosedRange<Int>
    private let automaton: NFA

    package init(_ source: String, maxLength: Int = .max) throws(Fault) {
        self.source = source
        var parser = PatternParser(source)
        let parsed = try parser.parse()
        if case .sequence(let parts) = parsed, parts.count == 3, parts[0] == .anchor(.start), parts[2] == .anchor(.end),
            case .repeated(.scalar(let set), let min, let max) = parts[1], min <= maxLength
        {
            // Counting the whole text spares `^.{0,1000000}$` a state for each character.
            syntax = .sequence([parts[0], .repeated(.scalar(set), min: 0, max: nil), parts[2]])
            length = min...Swift.min(max ?? .max, maxLength)
        } else {
            syntax = parsed
            length = 0...maxLength
        }
        automaton = try NFA(syntax)
    }

    /// Whether the pattern matches anywhere in `text`.
    package func isFound(in text: String) -> Bool {
        let scalars = text.unicodeScalars.map(\.value)
        return length.contains(scalars.count) && automaton.matchEnds(in: scalars).contains(true)
    }
}
