/// A set of the integers below a fixed count.
package struct BitSet: Hashable, Sendable {
    package private(set) var words: [UInt64]

    package init(count: Int) { words = [UInt64](repeating: 0, count: (count + 63) / 64) }

    var isEmpty: Bool { words.allSatisfy { $0 == 0 } }

    package func contains(_ member: Int) -> Bool { words[member >> 6] &>> UInt64(member & 63) & 1 == 1 }

    func containsAny(in range: Range<Int>) -> Bool { range.contains(where: contains) }

    package mutating func insert(_ member: Int) { words[member >> 6] |= 1 &<< UInt64(member & 63) }

    package mutating func remove(_ member: Int) { words[member >> 6] &= ~(1 &<< UInt64(member & 63)) }

    /// The members in order, or `nil` when there are more than `limit`.
    package func members(limit: Int) -> [Int32]? {
        var members: [Int32] = []
        for (index, var word) in words.enumerated() {
            while word != 0 {
                members.append(Int32(index * 64 + word.trailingZeroBitCount))
                word &= word - 1
            }
            if members.count > limit { return nil }
        }
        return members
    }

    @inline(__always) mutating func insert(_ members: Span<Int32>, at positions: Range<Int>) {
        guard !positions.isEmpty else { return }
        var span = words.mutableSpan
        for position in positions { span[Int(members[position] >> 6)] |= 1 &<< UInt64(members[position] & 63) }
    }

    package mutating func formUnion(_ other: Self) { combine(other, by: |) }
    package mutating func formIntersection(_ other: Self) { combine(other, by: &) }

    @inline(__always) private mutating func combine(_ other: Self, by operation: (UInt64, UInt64) -> UInt64) {
        var span = words.mutableSpan
        let others = other.words.span
        for index in span.indices { span[index] = operation(span[index], others[index]) }
    }
}
