extension PatternParser {
    private static let controls: [Unicode.Scalar: UInt32] = [
        "0": 0, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13,
    ]

    mutating func escapedAnchor() -> Pattern.Anchor? {
        if take("b") { return .wordBoundary }
        if take("B") { return .notWordBoundary }
        if take("A") { return .start }
        return take("Z") || take("z") ? .end : nil
    }

    /// Reads what follows a backslash.
    mutating func escape() throws(Fault) -> ScalarSet {
        guard let letter = rest.popFirst() else { throw Fault(reason: "it ends with a backslash") }
        switch letter {
        case "d": return .digits
        case "D": return .digits.inverted
        case "w": return .word
        case "W": return .word.inverted
        case "s": return .spaces
        case "S": return .spaces.inverted
        case "p": return try property()
        case "P": return try property().inverted
        case "x": return ScalarSet(try hexadecimal(digits: 2))
        case "u": return ScalarSet(try codePoint())
        case "c": return ScalarSet((rest.popFirst()?.value ?? 0) % 32)
        case "1"..."9", "k": throw Fault(reason: "a backreference cannot be matched in linear time")
        default: return ScalarSet(Self.controls[letter] ?? letter.value)
        }
    }

    private mutating func property() throws(Fault) -> ScalarSet {
        let name = take("{") ? try take(through: "}") : rest.popFirst().map(String.init) ?? ""
        guard let set = ScalarSet(property: name) else {
            throw Fault(reason: "the Unicode property '\(name)' is not supported; list its characters in '[]'")
        }
        return set
    }

    private mutating func codePoint() throws(Fault) -> UInt32 {
        let high = try hexadecimal(digits: 4)
        var ahead = self
        guard (0xD800..<0xDC00).contains(high), ahead.take("\\u"), let low = try? ahead.hexadecimal(digits: 4),
            (0xDC00..<0xE000).contains(low)
        else { return high }
        self = ahead
        return 0x10000 + (high - 0xD800) << 10 + (low - 0xDC00)
    }

    private mutating func hexadecimal(digits count: Int) throws(Fault) -> UInt32 {
        var digits = ""
        if take("{") {
            digits = try take(through: "}")
        } else if rest.count >= count {
            digits.unicodeScalars += rest.prefix(count)
            rest.removeFirst(count)
        }
        guard let value = UInt32(digits, radix: 16), value <= ScalarSet.largest else {
            throw Fault(reason: "an escape needs \(count) hexadecimal digits")
        }
        return value
    }
}
