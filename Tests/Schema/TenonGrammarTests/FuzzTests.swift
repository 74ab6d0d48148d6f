import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport
import Testing

/// Damaged input must be read or refused, and never trap or hang. What is read must also be read consistently.
struct FuzzTests {
    private static let fragments: [String] = [
        "\"", "\\", "{", "}", "[", "]", "(", ")", ",", ":", "*", "+", "?", "|", "^", "$", "-", ".", "0", "e",
        "1e999999999",
        "1e-999999999", "99999999999999999999", "{2,}", "{0,999}", "(?=", "(?<!", "(?i)", "\\b", "\\u", "\\ud83c",
        "\\p{L}",
        "[^", "é", "🌊", "\u{0}", "null", "#/", "\"$ref\":\"#\",", "\"not\":",
    ]

    private func damage(_ text: String, with source: inout RandomSchemas) -> [UInt8] {
        var bytes = Array(text.utf8)
        for _ in 0...source.upTo(2) {
            let start = source.upTo(bytes.count)
            let range = start..<min(start + source.upTo(3), bytes.count)
            switch source.upTo(3) {
            case 0: bytes.replaceSubrange(range, with: [UInt8(source.upTo(255))])
            case 1:
                bytes.insert(contentsOf: repeatElement(bytes[range], count: source.pick([1, 300])).joined(), at: start)
            default: bytes.replaceSubrange(range, with: source.pick(Self.fragments).utf8)
            }
        }
        return bytes
    }

    @Test func json() throws {
        let matcher = try Matcher(schema: "{}")
        for seed in 0..<10_000 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let bytes = damage(source.value().description, with: &source)
            _ = try? JSON.parsePrefix(String(decoding: bytes, as: UTF8.self))
            if let value = try? JSON(parsing: bytes) {
                try #require(try JSON(parsing: value.description) == value)
            } else {
                var copy = matcher
                try #require(!(copy.advance(bytes: bytes) && copy.isComplete), "\(bytes)")
            }
        }
    }

    @Test func schemas() throws {
        let extremes: [JSON] = try [
            "1e999999999", "-1e999999999", "1e-999999999", "1e38", "1e18", "1e-19", "-0", "[]", "{}", "\"#\"",
        ]
        .map { try JSON(parsing: $0) }
        func damaged(_ json: JSON, with source: inout RandomSchemas) -> JSON {
            if source.upTo(json.number == nil ? 60 : 2) == 0 { return source.pick(extremes) }
            if let items = json.array { return .array(items.map { damaged($0, with: &source) }) }
            return json.object.map { .object(JSON.Object($0.map { ($0.key, damaged($0.value, with: &source)) })) }
                ?? json
        }
        var compiled = 0
        for seed in 0..<2000 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let whole = source.schema()
            let json =
                seed % 2 == 0 ? damaged(whole, with: &source) : try? JSON(parsing: damage(whole.text(), with: &source))
            guard let json, let schema = try? Schema(json), let grammar = try? ValueGrammar(schema) else { continue }
            compiled += 1
            for _ in 0..<10 where grammar.widenings.isEmpty {
                let value = source.value()
                try #require(
                    !Matcher(.value(grammar, .json)).accepts(value.text()) || schema.accepts(value), "\(json) \(value)")
            }
        }
        #expect(compiled > 300)
    }

    @Test func patterns() throws {
        let originals = [#"^[a-z]+(-[a-z\d]{1,3})*$"#, #"(?<x>a|b+?)\.\w"#, #"^(?!a)(?=.*b)[^\s]{2}"#, "(a|ab)*$"]
        var compiled = 0
        for seed in 0..<1000 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let pattern = String(decoding: damage(source.pick(originals), with: &source), as: UTF8.self)
            guard let schema = try? Schema(["pattern": .string(pattern)]) else { continue }
            let grammar = try ValueGrammar(schema)
            let matcher = Matcher(.value(grammar, .json))
            compiled += 1
            for _ in 0..<20 {
                let text = JSON.string(
                    (0..<source.upTo(4)).map { _ in source.pick(["a", "b", "-", ".", "é", "0", "\n"]) }.joined())
                let isValid = schema.accepts(text)
                let isAccepted = matcher.accepts(text.text())
                try #require(isValid == isAccepted || (isAccepted && grammar.widenings != []), "\(pattern) \(text)")
            }
        }
        #expect(compiled > 200)
    }
}
