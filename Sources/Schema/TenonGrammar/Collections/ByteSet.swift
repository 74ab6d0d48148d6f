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
            let low = max(Int(range.lowerBound) - word * 64, 0)
            let high = min(Int(range.upperBound) - word * 64, 63)
            words[word] |= (UInt64.max &<< UInt64(low)) & (UInt64.max &>> UInt64(63 - high))
        }
    }

    /// The smallest member that is at least `byte`.
    @inline(__always) func first(from byte: UInt8) -> UInt8? {
        var index = Int(byte >> 6)
        var word = words[index] & (UInt64.max &<< UInt64(byte & 63))
        while word == 0 {
            guard index < 3 else { return nil }
            index += 1
            word = words[index]
        }
        return UInt8(truncatingIfNeeded: index * 64 + word.trailingZeroBitCount)
    }

    static func | (left: Self, right: Self) -> Self {
        var union = left
        union.words |= right.words
        return union
    }

    static func |= (left: inout Self, right: Self) { left = left | right }
}
