extension String {
    /// The text with each accent as part of its letter, which is how words are compared.
    var composed: String {
        guard !hasOnlyPlainScripts else { return self }
        var bytes: [UInt8] = []
        // The standard library's own normalizer. Foundation's would have every worker load ICU.
        _withNFCCodeUnits { bytes.append($0) }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// The text as the index of words takes it. In a script that has no spaces, each character and each pair is a word.
    var asWords: String {
        guard !hasOnlyPlainScripts else { return self }
        var words = UnicodeScalarView()
        var previous: Unicode.Scalar?
        for scalar in composed.unicodeScalars {
            if scalar.isWrittenWithoutSpaces {
                words += (previous.map { [$0, scalar] } ?? []) + [" ", scalar, " "]
            } else {
                words.append(scalar)
            }
            previous = scalar.isWrittenWithoutSpaces ? scalar : nil
        }
        return String(words)
    }

    /// Whether all of it lies before the combining marks, or among the punctuation and symbols from U+2000 on.
    private var hasOnlyPlainScripts: Bool { utf8.allSatisfy { $0 < 0xCC || $0 == 0xE2 } }
}

extension Unicode.Scalar {
    /// Thai and Lao, Burmese, Khmer, kana, Chinese characters, and Korean, whose words take their particles without one.
    private static let spacelessScripts: [ClosedRange<UInt32>] = [
        0x0E00...0x0EFF, 0x1000...0x109F, 0x1780...0x17FF, 0x3040...0x30FF, 0x3400...0x9FFF, 0xAC00...0xD7A3,
        0x20000...0x323AF,
    ]

    var isWrittenWithoutSpaces: Bool { value >= 0x0E00 && Self.spacelessScripts.contains { $0.contains(value) } }
}
