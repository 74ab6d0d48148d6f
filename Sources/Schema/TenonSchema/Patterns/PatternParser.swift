/// Reads ECMA-262 syntax as leniently as browsers do, and the spellings that Python and Swift add to it.
struct PatternParser {
    typealias Syntax = Pattern.Syntax
    typealias Fault = Pattern.Fault

    static let maximumDepth: Int = 64

    var rest: ArraySlice<Unicode.Scalar>
    private var ignoresCase: Bool = false
    private var dotMatchesLineEnds: Bool = false

    init(_ source: String) { rest = Array(source.unicodeScalars)[...] }

    mutating func parse() throws(Fault) -> Syntax {
        let syntax = try choice(depth: 0)
        guard rest.isEmpty else { throw Fault(reason: "a ')' has no matching '('") }
        return syntax
    }

    mutating func take(_ text: String) -> Bool {
        guard rest.starts(with: text.unicodeScalars) else { return false }
        rest.removeFirst(text.unicodeScalars.count)
        return true
    }

    /// Takes the text up to `closer`, and `closer` itself.
    mutating func take(through closer: Unicode.Scalar) throws(Fault) -> String {
        guard let end = rest.firstIndex(of: closer) else { throw Fault(reason: "a '\(closer)' is missing") }
        defer { rest = rest[(end + 1)...] }
        return String(String.UnicodeScalarView(rest[..<end]))
    }

    private mutating func choice(depth: Int) throws(Fault) -> Syntax {
        guard depth <= Self.maximumDepth else {
            throw Fault(reason: "groups are nested more than \(Self.maximumDepth) deep")
        }
        var options: [Syntax] = []
        repeat {
            var parts: [Syntax] = []
            while let next = rest.first, next != "|", next != ")" {
                let part = try quantified(atom(depth: depth))
                if case .sequence(let inner) = part { parts += inner } else { parts.append(part) }
            }
            options.append(parts.count == 1 ? parts[0] : .sequence(parts))
        } while take("|")
        return options.count == 1 ? options[0] : .choice(options)
    }

    private mutating func atom(depth: Int) throws(Fault) -> Syntax {
        switch rest.removeFirst() {
        case "^": return .anchor(.start)
        case "$": return .anchor(.end)
        case ".": return .scalar(dotMatchesLineEnds ? .all : .lineEnds.inverted)
        case "(": return try group(depth: depth + 1)
        case "[": return .scalar(try characterClass())
        case "*", "+", "?": throw Fault(reason: "a quantifier has nothing to repeat")
        case "\\":
            if let anchor = escapedAnchor() { return .anchor(anchor) }
            return .scalar(folded(try escape()))
        case let literal: return .scalar(folded(ScalarSet(literal.value)))
        }
    }

    private func folded(_ set: ScalarSet) -> ScalarSet { ignoresCase ? set.ignoringCase : set }

    private mutating func group(depth: Int) throws(Fault) -> Syntax {
        let outerFlags = (ignoresCase, dotMatchesLineEnds)
        let look: String? = ["?=", "?!", "?<=", "?<!"].first { take($0) }
        if look == nil, take("?<") || take("?P<") {
            _ = try take(through: ">")
        } else if look == nil, take("?") {
            while let flag = ["i", "s", "u"].first(where: { take($0) }) {
                ignoresCase = ignoresCase || flag == "i"
                dotMatchesLineEnds = dotMatchesLineEnds || flag == "s"
            }
            if take(")") { return .sequence([]) }
            guard take(":") else { throw Fault(reason: "this kind of '(?' group is not supported") }
        }
        let body = try choice(depth: depth)
        guard take(")") else { throw Fault(reason: "a ')' is missing") }
        (ignoresCase, dotMatchesLineEnds) = outerFlags
        return look.map { .look(body, isBehind: $0.hasPrefix("?<"), isNegated: $0.hasSuffix("!")) } ?? body
    }

    private mutating func quantified(_ atom: Syntax) throws(Fault) -> Syntax {
        let bounds: (min: Int, max: Int?)? =
            if take("*") { (0, nil) } else if take("+") { (1, nil) } else if take("?") { (0, 1) } else { counts() }
        guard let bounds else { return atom }
        guard bounds.min <= bounds.max ?? .max else { throw Fault(reason: "the counts in '{}' are out of order") }
        // A lazy quantifier changes where a match ends, not whether there is one.
        _ = take("?")
        return .repeated(atom, min: bounds.min, max: bounds.max)
    }

    /// Reads `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal, and is left.
    private mutating func counts() -> (min: Int, max: Int?)? {
        let start: ArraySlice<Unicode.Scalar> = rest
        if take("{"), let min = integer() {
            let max: Int? = take(",") ? integer() : min
            if take("}") { return (min, max) }
        }
        rest = start
        return nil
    }

    private mutating func integer() -> Int? {
        let digits = rest.prefix { ("0"..."9").contains($0) }
        rest.removeFirst(digits.count)
        return digits.isEmpty ? nil : digits.reduce(0) { min($0 * 10 + Int($1.value - 0x30), 1 << 40) }
    }

    private mutating func characterClass() throws(Fault) -> ScalarSet {
        let isNegated = take("^")
        var ranges: [ClosedRange<UInt32>] = []
        while !take("]") {
            let low = try classMember()
            guard let first = low.only, !rest.starts(with: "-]".unicodeScalars), take("-") else {
                ranges += low.ranges
                continue
            }
            let high = try classMember()
            if let last = high.only {
                guard first <= last else { throw Fault(reason: "a range in '[]' is out of order") }
                ranges.append(first...last)
            } else {
                ranges += low.ranges + ScalarSet(0x2D).ranges + high.ranges
            }
        }
        let set = folded(ScalarSet(ranges))
        return isNegated ? set.inverted : set
    }

    private mutating func classMember() throws(Fault) -> ScalarSet {
        guard let next = rest.popFirst() else { throw Fault(reason: "a ']' is missing") }
        return next == "\\" ? try escape() : ScalarSet(next.value)
    }
}

extension ScalarSet {
    fileprivate var only: UInt32? { ranges.count == 1 && ranges[0].count == 1 ? ranges[0].lowerBound : nil }
}
