import ModelTestSupport
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport
import Testing

/// A small vocabulary with every byte, pieces that straddle JSON's syntax or split characters, and two markers.
enum Pieces {
    static let texts: [[UInt8]] =
        (0...255).map { [UInt8($0)] }
        + [
            "ab", "abc", "aaaa", "ba", " a", "b\"", "\",", "\":", "\": ", "\": \"", "\"}", "{\"", "[\"", "\"]", "\"a",
            ", ",
            ",\"", "},", "}}", "]]", "[]", "{}", "\"\"", "\n ", "\n    ", "  ", "\\n", "\\\"", "\\u", "\\ud83c", "00",
            "10",
            "123", ".5", "-1", "1,", "1}", "e-", "true", "null", "é", "aé", "🌊", "=nosuch", "=tide", ">\n", "\n</",
            "a-b",
        ].map { Array($0.utf8) } + [
            [0xF0, 0x9F], [0x8C, 0x8A], [0x61, 0xC3], [0xA9, 0x22], [0xE2, 0x80], [0xC0, 0x80],
        ]
    static let marker = Int32(texts.count)
    static let quote = marker + 1
    static let count = texts.count + 2
    static let index = TokenIndex(count: count) { $0 < marker ? texts[Int($0)][...] : nil }

    static func token(_ text: some Sequence<UInt8>) throws -> Int32 {
        Int32(try #require(texts.firstIndex(of: Array(text))))
    }
}

/// Multiplies the rounds of the property tests.
let fuzzScale = max(Fuzzer.rounds / 500, 1)

extension ValueGrammar {
    init(_ schema: String, undeclaredProperties: UndeclaredProperties = .allowed) throws {
        try self.init(Schema(JSON(parsing: schema)), undeclaredProperties: undeclaredProperties)
    }
}

extension Matcher {
    init(_ grammar: Grammar) { self.init(grammar, tokens: Pieces.index) }

    init(schema: String, _ notation: Notation = .json) throws { self.init(.value(try ValueGrammar(schema), notation)) }

    var forcedText: String { String(decoding: forcedBytes, as: UTF8.self) }

    func after(_ text: String) -> Matcher? {
        var copy = self
        return copy.advance(bytes: text.utf8) ? copy : nil
    }

    func after(token: Int32) -> Matcher? {
        var copy = self
        return copy.advance(token) ? copy : nil
    }

    func accepts(_ text: String) -> Bool { after(text)?.isComplete == true }

    func masks(in token: Int32) -> Bool { mask[Int(token) / 64] >> (token % 64) & 1 == 1 }

    /// The tokens on which the mask and a byte-by-byte reading disagree.
    func disagreements(among count: Int) -> [Int32] {
        let mask = mask
        return (0..<Int32(count)).filter { (mask[Int($0) / 64] >> ($0 % 64) & 1 == 1) != allows($0) }
    }
}
