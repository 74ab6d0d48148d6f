package import TenonJSON

extension JSON {
    /// Parses what a client wrote. Half of a surrogate pair, which JavaScript leaves where it cuts a text, reads as U+FFFD.
    package init(parsingClientText bytes: [UInt8]) throws(SyntaxError) {
        do {
            try self.init(parsing: bytes)
        } catch {
            try self.init(parsing: Self.replacingLoneSurrogates(in: bytes))
        }
    }

    private static func replacingLoneSurrogates(in bytes: [UInt8]) -> [UInt8] {
        func codeUnit(at start: Int) -> UInt16? {
            guard start + 6 <= bytes.count, bytes[start...].starts(with: #"\u"#.utf8) else { return nil }
            return UInt16(String(decoding: bytes[start + 2..<start + 6], as: UTF8.self), radix: 16)
        }
        var mended = bytes
        var position = 0
        while position < bytes.count, let start = bytes[position...].firstIndex(of: UInt8(ascii: "\\")) {
            position = start + 2
            guard let unit = codeUnit(at: start), UTF16.isSurrogate(unit) else { continue }
            if UTF16.isLeadSurrogate(unit), codeUnit(at: start + 6).map(UTF16.isTrailSurrogate) == true {
                position = start + 12
            } else {
                mended.replaceSubrange(start + 2..<start + 6, with: "fffd".utf8)
            }
        }
        return mended
    }
}
