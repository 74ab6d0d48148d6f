import TenonSDK

/// Decodes text as a browser does: by its byte-order mark, else its declared charset, else as UTF-8.
package enum WebText {
    /// The labels that stand for a wider encoding on the web than in `iconv`.
    private static let widened: [String: String] = [
        "iso-8859-1": "CP1252", "latin1": "CP1252", "us-ascii": "CP1252", "ascii": "CP1252", "iso-8859-9": "CP1254",
        "shift_jis": "CP932", "x-sjis": "CP932", "gb2312": "GB18030", "gbk": "GB18030", "euc-kr": "CP949",
        "ks_c_5601-1987": "CP949", "iso-8859-8-i": "ISO-8859-8",
    ]

    /// The charset that a `Content-Type` names.
    package static func charset(inType type: String) -> String? {
        type.firstMatch(of: /(?i)charset\s*=\s*["']?([\w.:-]+)/).map { String($0.1) }
    }

    static func charset(inHTML bytes: [UInt8]) -> String? {
        let tags = String(decoding: bytes.prefix(4096), as: UTF8.self).matches(of: /(?i)<meta\s[^<>]*/)
        // A tag that could be read as ASCII is not in UTF-16, whatever it says.
        return tags.compactMap { charset(inType: String($0.0)) }.first { !$0.lowercased().hasPrefix("utf-16") }
    }

    static func utf8(of bytes: [UInt8], declared: String?, name: String) throws -> [UInt8] {
        let named = declared.map { TextEncoding(widened[$0.lowercased()] ?? $0) }
        let encoding = TextEncoding(markOf: bytes) ?? named ?? .utf8
        guard let text = try? encoding.decode(bytes, replacement: "\u{FFFD}") else {
            throw ToolFailure("\(name) is said to be in the encoding '\(encoding.name)', which is unknown.")
        }
        return Array(text.trimmingPrefix("\u{FEFF}".utf8))
    }
}
