/// GPT-2's way to spell any byte as a printable character: Latin-1 where that is visible, and else from U+0100 on.
package enum ByteAlphabet {
    private static let invisible: [UInt8] = Array(0...0x20) + Array(0x7F...0xA0) + [0xAD]

    /// The UTF-8 of each byte's character.
    package static let spellings: [[UInt8]] = (0...UInt8.max).map { byte in
        let value = invisible.firstIndex(of: byte).map { 0x100 + $0 } ?? Int(byte)
        return value < 0x80 ? [byte] : [UInt8(0xC0 | value >> 6), UInt8(0x80 | value & 0x3F)]
    }

    /// Appends the bytes that `spelling` stands for. A character from outside the alphabet stands for itself.
    static func decode(_ spelling: UnsafeRawBufferPointer, into bytes: inout [UInt8]) {
        var index = 0
        while index < spelling.count {
            let lead = spelling[index]
            index += 1
            guard (0xC2...0xC5).contains(lead), index < spelling.count else {
                bytes.append(lead)
                continue
            }
            let value = Int(lead & 0x1F) << 6 | Int(spelling[index] & 0x3F)
            guard value < 0x100 + invisible.count else {
                bytes.append(lead)
                continue
            }
            bytes.append(value < 0x100 ? UInt8(value) : invisible[value - 0x100])
            index += 1
        }
    }
}
