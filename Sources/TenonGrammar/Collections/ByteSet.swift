/// A set of byte values.
struct ByteSet: Equatable, Sendable, ExpressibleByStringLiteral {
    private var words: SIMD4<UInt64> = .zero

    init() {}

    init(_ range: ClosedRange<UInt8>) { insert(range) }

    init(stringLiteral members: StaticString) {
        members.withUTF8Buffer { for byte in $0 { insert(byte) } }
    }

    var isEmpty: Bool { words == .zero }
    var count: Int { Int(words.nonzeroBitCount.wrappedSum()) }

    func contains(_ byte: UInt8) -> Bool { words[Int(byte >> 6)] &>> UInt64(byte & 63) & 1 == 1 }

    func isSubset(of other: Self) -> Bool { words & ~other.words == .zero }

    mutating func insert(_ byte: UInt8) { words[Int(byte >> 6)] |= 1 &<< UInt64(byte & 63) }

    mutating func insert(_ range: ClosedRange<UInt8>) {
        for word in Int(range.lowerBound >> 6)...Int(range.upperBound >> 6) {
            let low: Int = max(Int(range.lowerBound) - word * 64, 0)
            let high: Int = min(Int(range.upperBound) - word * 64, 63)
            words[word] |= (UInt64.max &<< UInt64(low)) & (UInt64.max &>> UInt64(63 - high))
        }
    }

    mutating func popFirst() -> UInt8? {
        guard let word = (0..<4).first(where: { words[$0] != 0 }) else { return nil }
        defer { words[word] &= words[word] - 1 }
        return UInt8(word * 64 + words[word].trailingZeroBitCount)
    }

    static func | (left: Self, right: Self) -> Self {
        var union: Self = left
        union.words |= right.words
        return union
    }

    static func |= (left: inout Self, right: Self) { left = left | right }
}
