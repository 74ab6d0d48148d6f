/// SentencePiece's normalizer: a table of replacements, such as of "ﬁ" by "fi", that comes compiled with a model.
///
/// The table is its trie's size in bytes, the trie as a double array, and then the replacements, each ended by a zero.
struct CharacterMap: Sendable {
    /// The `tokenizers` library looks up a shorter character as a whole, and a longer one only by its scalars.
    private static let longestWhole: Int = 5

    private let units: [UInt32]
    private let replacements: [UInt8]

    /// Returns `nil` if the table is damaged.
    init?(_ table: [UInt8]) {
        guard table.count > 4 else { return nil }
        let size = Int(table.withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) })
        guard (4...table.count - 1).contains(size), size <= table.count - 4 else { return nil }
        units = table.withUnsafeBytes { bytes in
            (1...size / 4).map { bytes.loadUnaligned(fromByteOffset: 4 * $0, as: UInt32.self) }
        }
        replacements = Array(table[(4 + size)...])
    }

    func normalized(_ text: String) -> String {
        var bytes: [UInt8] = []
        for character in text {
            if character.utf8.count <= Self.longestWhole, let whole = replacement(for: character.utf8) {
                bytes += whole
                continue
            }
            for scalar in character.unicodeScalars {
                if let other = replacement(for: scalar.utf8) { bytes += other } else { bytes += scalar.utf8 }
            }
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// What the shortest entry that `key` starts with stands for.
    private func replacement(for key: some Sequence<UInt8>) -> ArraySlice<UInt8>? {
        func children(of unit: UInt32) -> Int { Int(unit >> 10) << Int((unit & 0x200) >> 6) }
        var node = children(of: units[0])
        for byte in key {
            node ^= Int(byte)
            guard byte != 0, node < units.count, case let unit = units[node], unit & 0x8000_00FF == byte else {
                return nil
            }
            node ^= children(of: unit)
            if unit & 0x100 != 0, node < units.count {
                return replacements.dropFirst(Int(units[node] & 0x7FFF_FFFF)).prefix { $0 != 0 }
            }
        }
        return nil
    }
}
