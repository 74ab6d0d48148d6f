import TenonSupport

/// A set of Unicode code points.
package struct ScalarSet: Hashable, Sendable {
    /// Sorted, and neither overlapping nor touching.
    package private(set) var ranges: [ClosedRange<UInt32>] = []

    package static let largest: UInt32 = 0x10FFFF
    package static let all: Self = Self([0...largest])
    static let digits: Self = Self([0x30...0x39])
    static let word: Self = Self([0x30...0x39, 0x41...0x5A, 0x5F...0x5F, 0x61...0x7A])
    static let lineEnds: Self = Self([0x0A...0x0A, 0x0D...0x0D, 0x2028...0x2029])
    static let spaces: Self = Self(
        [0x09...0x0D, 0x2000...0x200A, 0x2028...0x2029]
            + [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map { $0...$0 })

    package init(_ ranges: [ClosedRange<UInt32>]) {
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            if let last = self.ranges.last, range.lowerBound <= last.upperBound + 1 {
                self.ranges[self.ranges.count - 1] = last.lowerBound...max(last.upperBound, range.upperBound)
            } else {
                self.ranges.append(range)
            }
        }
    }

    package init(_ scalar: UInt32) { ranges = [scalar...scalar] }

    package func contains(_ scalar: UInt32) -> Bool {
        let index = ranges.partitionPoint { $0.upperBound >= scalar }
        return index < ranges.count && ranges[index].lowerBound <= scalar
    }

    var inverted: Self {
        var gaps: [ClosedRange<UInt32>] = []
        var start: UInt32 = 0
        for range in ranges {
            if start < range.lowerBound { gaps.append(start...range.lowerBound - 1) }
            start = range.upperBound + 1
        }
        return Self(start <= Self.largest ? gaps + [start...Self.largest] : gaps)
    }

    /// The set with the other case of each of its ASCII letters.
    var ignoringCase: Self {
        let letters: [UInt32] = Array(0x41...0x5A) + Array(0x61...0x7A)
        return Self(ranges + letters.filter(contains).map { ($0 ^ 0x20)...($0 ^ 0x20) })
    }
}
