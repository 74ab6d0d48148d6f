import TenonGGUF

/// Finds a string's position in a list. Unlike a dictionary, it copies no keys, so it is built in a millisecond or two.
struct ByteStringIndex: Sendable {
    private static let empty: Int32 = -1

    private let strings: ByteStrings
    private var slots: [Int32]

    /// Where a string appears twice, the first counts.
    init(_ strings: ByteStrings, where isIncluded: (Int) -> Bool = { _ in true }) {
        self.strings = strings
        slots = Array(repeating: Self.empty, count: 2 << (Int.bitWidth - strings.count.leadingZeroBitCount))
        for index in strings.indices where isIncluded(index) {
            let slot = strings.withBytes(at: index) { self.slot(for: $0) }
            if slots[slot] == Self.empty { slots[slot] = Int32(index) }
        }
    }

    func position(of key: ArraySlice<UInt8>) -> Int32? {
        let position = slots[key.withUnsafeBytes { slot(for: $0) }]
        return position == Self.empty ? nil : position
    }

    /// The slot that holds `key`, or the empty one where it belongs. The seeded hash defeats crafted collisions.
    private func slot(for key: UnsafeRawBufferPointer) -> Int {
        var hasher = Hasher()
        hasher.combine(bytes: key)
        var slot = hasher.finalize() & (slots.count - 1)
        while slots[slot] != Self.empty,
            !strings.withBytes(at: Int(slots[slot]), { $0.count == key.count && $0.elementsEqual(key) })
        {
            slot = (slot + 1) & (slots.count - 1)
        }
        return slot
    }
}
