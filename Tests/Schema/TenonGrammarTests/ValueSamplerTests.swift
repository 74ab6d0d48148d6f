import Foundation
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport
import TestSupport
import Testing

struct ValueSamplerTests {
    private func samples(_ schema: String, _ style: ValueSampler.Style, count: Int = 1, seed: UInt64 = 1) throws
        -> [JSON]
    {
        let sampler = try ValueSampler(Schema(JSON(parsing: schema)))
        var generator = SeededGenerator(seed: seed)
        return try (0..<count).map { _ in try #require(sampler.sample(style, using: &generator)) }
    }

    @Test(arguments: [
        (#"{"type": "integer", "exclusiveMinimum": 2, "maximum": 11, "multipleOf": 2}"#, "4", "10"),
        (#"{"type": "integer"}"#, "-9223372036854775808", "9223372036854775807"),
        (#"{"type": "string", "pattern": "^a+$", "minLength": 2, "maxLength": 5}"#, #""aa""#, #""aaaaa""#),
        (#"{"type": "array", "items": {"const": 1}, "minItems": 1, "maxItems": 3}"#, "[1]", "[1, 1, 1]"),
        (
            #"{"type": "object", "properties": {"b": {"const": 1}, "a": {"const": 2}}, "required": ["a"]}"#,
            #"{"a": 2}"#, #"{"b": 1, "a": 2}"#
        ),
    ])
    func reachesTheBounds(schema: String, smallest: String, largest: String) throws {
        #expect(try samples(schema, .smallest).map(\.description) == [smallest])
        #expect(try samples(schema, .largest).map(\.description) == [largest])
    }

    @Test func awkwardValuesIncludeTheUsualTraps() throws {
        let texts = try samples(#"{"type": "string"}"#, .awkward, count: 200)
        #expect(Set(texts).isSuperset(of: ["", "%s%d%n", "a\u{0}b", "🌊"]))
        #expect(Set(try samples(#"{"type": "integer"}"#, .awkward, count: 200)).isSuperset(of: [0, -1, 2_147_483_648]))
    }

    @Test func theSeedDecides() throws {
        let schema = #"{"type": "array", "items": {"enum": [1, 2, 3, 4]}, "uniqueItems": true, "minItems": 4}"#
        #expect(try samples(schema, .typical, count: 5) == samples(schema, .typical, count: 5))
        #expect(try samples(schema, .typical, count: 5) != samples(schema, .typical, count: 5, seed: 2))
    }

    @Test func givesUpOnAValueTooLargeToBuild() throws {
        var generator = SeededGenerator(seed: 1)
        #expect(
            try ValueSampler(Schema(["type": "array", "minItems": 1_000_000_000])).sample(.typical, using: &generator)
                == nil)
    }

    @Test(.enabled(if: Repository.hasSharedData, "needs ../shared/data")) func samplesEveryExactRealSchema() throws {
        var generator = SeededGenerator(seed: 1)
        for (line, testCase) in try TextFile(Repository.shared.appending(path: "data/schemas.jsonl")).jsonLines() {
            let schema = try Schema(#require(testCase["schema"]))
            guard try ValueGrammar(schema).widenings.isEmpty else { continue }
            let sampler = try ValueSampler(schema)
            #expect(sampler.sample(ValueSampler.Style.allCases[line % 4], using: &generator) != nil, "line \(line)")
        }
    }
}
