import TenonSchema

/// Reads the characters of a string byte by byte, in UTF-8 or as JSON escapes.
enum Spelling: Equatable, Sendable {
    /// Between two characters.
    case whole
    /// Inside the UTF-8 of a code point from `low` to `high`.
    case utf8(low: UInt32, high: UInt32, left: UInt8)
    /// After a backslash. Here and below, `lead` is the first half of a surrogate pair, or 0.
    case escape(lead: UInt16)
    /// Inside `\u`, with the digits so far in the upper bits of `unit`.
    case hexadecimal(lead: UInt16, unit: UInt16, left: UInt8)
    /// Between the halves of a surrogate pair.
    case pair(lead: UInt16)

    enum Step {
        case partial(Spelling)
        case character(UInt32)
    }

    /// The characters that a backslash and one letter stand for, and that have no plainer spelling.
    static let shortEscapes: [(letter: UInt8, scalar: UInt32)] = zip(
        #""\bfnrt"#.utf8, "\"\\\u{8}\u{C}\n\r\t".unicodeScalars
    ).map { ($0, $1.value) }

    /// What `byte` amounts to, or `nil` if it cannot come here.
    ///
    /// Printable ASCII has one spelling, so that names and patterns force their text. With `escapesAnything` it may
    /// be escaped too.
    func step(_ byte: UInt8, quoting: Quoting, escapesAnything: Bool) -> Step? {
        switch self {
        case .whole where byte >= 0x80:
            return Self.utf8(startingWith: byte).map(Step.partial)
        case .whole where quoting == .json:
            if byte == UInt8(ascii: "\\") { return .partial(.escape(lead: 0)) }
            return byte < 0x20 || byte == UInt8(ascii: "\"") ? nil : .character(UInt32(byte))
        case .whole:
            return quoting != .word || Self.wordBytes.contains(byte) ? .character(UInt32(byte)) : nil
        case .utf8(let low, let high, let left):
            let span: UInt32 = 1 << (6 * UInt32(left - 1))
            let start: UInt32 = (low & ~(span << 6 - 1)) + UInt32(byte & 0x3F) * span
            guard byte & 0xC0 == 0x80, start <= high, start + span > low else { return nil }
            if left == 1 { return .character(start) }
            return .partial(.utf8(low: max(low, start), high: min(high, start + span - 1), left: left - 1))
        case .pair(let lead):
            return byte == UInt8(ascii: "\\") ? .partial(.escape(lead: lead)) : nil
        case .escape(let lead):
            if byte == UInt8(ascii: "u") { return .partial(.hexadecimal(lead: lead, unit: 0, left: 4)) }
            guard lead == 0, escapesAnything || byte != UInt8(ascii: "/") else { return nil }
            return byte == UInt8(ascii: "/")
                ? .character(UInt32(byte)) : Self.shortEscapes.first { $0.letter == byte }.map { .character($0.scalar) }
        case .hexadecimal(let lead, let start, let left):
            guard let digit = Character(Unicode.Scalar(byte)).hexDigitValue else { return nil }
            let unit = start | UInt16(digit) << (4 * UInt16(left - 1))
            if left > 1 { return .partial(.hexadecimal(lead: lead, unit: unit, left: left - 1)) }
            if lead != 0 { return .character(Self.scalar(lead: UInt32(lead), trail: UInt32(unit))) }
            if UTF16.isLeadSurrogate(unit) { return .partial(.pair(lead: unit)) }
            return escapesAnything || !(0x20..<0x7F).contains(unit) ? .character(UInt32(unit)) : nil
        }
    }

    /// Whether the character that has been begun can turn out to be in a range that `isWanted`.
    func canBecome(escapesAnything: Bool, where isWanted: (ClosedRange<UInt32>) -> Bool) -> Bool {
        switch self {
        case .whole:
            return true
        case .utf8(let low, let high, _):
            return isWanted(low...high)
        case .pair(let lead), .escape(let lead):
            return Self.hexadecimal(lead: lead, unit: 0, left: 4).canBecome(
                escapesAnything: escapesAnything, where: isWanted)
                || (lead == 0 && (isWanted(0x22...0x22) || isWanted(0x5C...0x5C)))
        case .hexadecimal(let lead, let unit, let left):
            let units = UInt32(unit)...UInt32(unit) + (1 << (4 * UInt32(left)) - 1)
            func wants(_ part: ClosedRange<UInt32>, as scalars: (UInt32, UInt32) -> ClosedRange<UInt32> = (...)) -> Bool
            {
                let shared = units.clamped(to: part)
                return units.overlaps(part) && isWanted(scalars(shared.lowerBound, shared.upperBound))
            }
            guard lead == 0 else {
                return wants(0xDC00...0xDFFF) {
                    Self.scalar(lead: UInt32(lead), trail: $0)...Self.scalar(lead: UInt32(lead), trail: $1)
                }
            }
            return wants(0...(escapesAnything ? 0x7E : 0x1F)) || wants(0x7F...0xD7FF) || wants(0xE000...0xFFFF)
                || wants(0xD800...0xDBFF) {
                    Self.scalar(lead: $0, trail: 0xDC00)...Self.scalar(lead: $1, trail: 0xDFFF)
                }
        }
    }

    /// The bytes that can come next inside a character.
    var nextBytes: ByteSet {
        switch self {
        case .whole: ByteSet()
        case .utf8: ByteSet(0x80...0xBF)
        case .escape: #""\/bfnrtu"#
        case .hexadecimal: "0123456789ABCDEFabcdef"
        case .pair: #"\"#
        }
    }

    var code: UInt32 {
        switch self {
        case .whole: 0
        case .utf8(let low, _, let left): low << 3 | UInt32(left)
        case .escape(let lead): UInt32(lead) << 3 | 4
        case .pair(let lead): UInt32(lead) << 3 | 5
        case .hexadecimal(let lead, let unit, let left):
            (UInt32(lead) << 19 ^ UInt32(unit) << 3 ^ UInt32(left) << 29) | 6
        }
    }

    private static let wordBytes: ByteSet = "-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

    private static func scalar(lead: UInt32, trail: UInt32) -> UInt32 {
        0x10000 + (lead - 0xD800) << 10 + (trail - 0xDC00)
    }

    /// The ranges leave out overlong forms, surrogates and what is past the last code point.
    private static func utf8(startingWith byte: UInt8) -> Self? {
        let bits = UInt32(byte)
        switch byte {
        case 0xC2...0xDF:
            return .utf8(low: (bits & 0x1F) << 6, high: (bits & 0x1F) << 6 | 0x3F, left: 1)
        case 0xE0...0xEF:
            let start: UInt32 = (bits & 0x0F) << 12
            return .utf8(low: max(start, 0x800), high: byte == 0xED ? 0xD7FF : start | 0xFFF, left: 2)
        case 0xF0...0xF4:
            let start: UInt32 = (bits & 0x07) << 18
            return .utf8(low: max(start, 0x10000), high: min(start | 0x3FFFF, ScalarSet.largest), left: 3)
        default:
            return nil
        }
    }
}

extension ByteSet {
    /// Adds the bytes with which the code points from `low` to `high` can start in UTF-8.
    mutating func insertFirstBytes(from low: UInt32, to high: UInt32) {
        func firstByte(_ scalar: UInt32) -> UInt8 {
            switch scalar {
            case ..<0x80: UInt8(scalar)
            case ..<0x800: UInt8(0xC0 | scalar >> 6)
            case ..<0x10000: UInt8(0xE0 | scalar >> 12)
            default: UInt8(0xF0 | scalar >> 18)
            }
        }
        if low == high { insert(firstByte(low)) } else { insert(firstByte(low)...firstByte(high)) }
    }
}
