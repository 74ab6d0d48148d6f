/// A hash table of integers. A `Dictionary` would spend most of a mask's time on its keyed hash.
struct IntegerTable: Sendable {
    private struct Slot {
        var key: UInt64 = 0
        /// Negative in an empty slot.
        var value: Int = -1
    }

    private var slots = [Slot](repeating: Slot(), count: 256)
    private var count: Int = 0

    subscript(key: UInt64) -> Int? {
        let value = slots[position(of: key)].value
        return value < 0 ? nil : value
    }

    /// Adds a value of 0 or more under a new key.
    mutating func insert(_ value: Int, for key: UInt64) {
        count += 1
        if count * 2 > slots.count {
            let old = slots
            slots = [Slot](repeating: Slot(), count: old.count * 4)
            for slot in old where slot.value >= 0 { slots[position(of: slot.key)] = slot }
        }
        slots[position(of: key)] = Slot(key: key, value: value)
    }

    @inline(__always) private func position(of key: UInt64) -> Int {
        var index = Int(truncatingIfNeeded: UInt64(0).mixed(with: key) >> 32) & (slots.count - 1)
        while slots[index].value >= 0, slots[index].key != key { index = (index + 1) & (slots.count - 1) }
        return index
    }
}

extension UInt64 {
    /// One round of a quick hash.
    @inline(__always) func mixed(with part: some BinaryInteger) -> UInt64 {
        (self ^ self >> 29 ^ UInt64(truncatingIfNeeded: part)) &* 0x9E37_79B9_7F4A_7C15
    }
}
