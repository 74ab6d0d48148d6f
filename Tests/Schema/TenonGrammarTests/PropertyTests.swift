import Foundation
import ModelTestSupport
import TenonEngine
import TenonGGUF
import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport
import TestSupport
import Testing

/// The masks and the validator share no logic, so each is checked against the other.
struct PropertyTests {
    @Test func masksAgreeWithTheValidator() throws {
        var exact = 0
        var accepted = 0
        for seed in 0..<1500 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let schema = try Schema(source.schema())
            let grammar = try? ValueGrammar(schema)
            let matcher = grammar.map { Matcher(.value($0, .json)) }
            exact += grammar?.widenings == [] ? 1 : 0
            for _ in 0..<30 {
                let value = source.value()
                let isValid = schema.accepts(value)
                let isAccepted = matcher?.accepts(value.description) == true
                accepted += isAccepted ? 1 : 0
                try #require(
                    isValid == isAccepted || (isAccepted && grammar?.widenings != []), "\(schema.json) \(value)")
            }
        }
        #expect(exact > 750)
        #expect(accepted > 10_000)
    }

    @Test func walksNeverStickAndEndInValidValues() throws {
        for seed in 0..<600 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let schema = try Schema(source.schema())
            guard let grammar = try? ValueGrammar(schema) else { continue }
            let start = Matcher(.value(grammar, source.pick([.json, .spacedJSON])))
            var walk = RandomWalk(tokens: Pieces.index, seed: UInt64(seed))
            for _ in 0..<4 {
                let outcome = Result { try walk.text(from: start, wandering: 40) }
                let text = try #require(try? outcome.get(), "\("\(outcome)".prefix(200)) \(schema.json)")
                let value = try JSON(parsing: text)
                try #require(grammar.widenings != [] || schema.accepts(value), "\(schema.json) \(value)")
            }
        }
    }

    @Test func masksHoldExactlyTheTokensThatCanBeReadInEveryNotation() throws {
        let notations: [Notation] = [.json, .spacedJSON, .bare(before: "\n</"), .delimited(by: Pieces.quote)]
        for seed in 0..<300 * fuzzScale {
            var source = RandomSchemas(seed: seed)
            let schema = try Schema(source.schema())
            guard let grammar = try? ValueGrammar(schema) else { continue }
            var matcher = Matcher(.sequence([.value(grammar, notations[seed % 4]), "\n</"]))
            for _ in 0..<25 where !matcher.isComplete {
                try #require(matcher.disagreements(among: Pieces.count) == [], "\(schema.json)")
                let allowed = (0..<Int32(Pieces.count)).filter(matcher.allows)
                try #require(!allowed.isEmpty, "\(schema.json)")
                let pieces = allowed.filter { $0 > 255 }
                matcher.advance(source.pick(pieces.isEmpty || source.upTo(1) == 0 ? allowed : pieces))
            }
        }
    }

    @Test func masksHoldExactlyTheTokensOfARealVocabulary() async throws {
        let tokenizer = try BytePairTokenizer(GGUFFile(await TestModel.small()))
        let vocabulary = tokenizer.vocabulary
        let index = TokenIndex(count: vocabulary.count) {
            vocabulary.kind(of: $0) == .normal ? vocabulary.bytes(of: $0) : nil
        }
        let schema = #"""
            {"properties": {"note": {"maxLength": 13}, "site": {"format": "uri"}, "host": {"format": "hostname"},
                            "id": {"pattern": "^[a-z_]{2,14}$"}, "words": {"pattern": "^(\\S+\\s+){0,2}\\S+$", "maxLength": 20},
                            "code": {"pattern": "^[a-z]{3,9}-.+"}, "n": {"maximum": 120}}}
            """#
        let text = #"""
            {"note": "High 🌊 \"tide\"", "site": "https://oban.org/a", "host": "harbour.example", "id": "north_harbour", \#
            "words": "three café words", "code": "wick-é", "n": 11.5, "other": [true]}
            """#
        var matcher = Matcher(.value(try ValueGrammar(schema), .json), tokens: index)
        for token in tokenizer.encode(text) {
            #expect(matcher.disagreements(among: vocabulary.count) == [])
            try #require(matcher.allows(token))
            matcher.advance(token)
        }
        #expect(matcher.isFinished)
    }

    @Test(.enabled(if: Repository.hasSharedData, "needs ../shared/data"))
    func exactMasksAcceptNoInvalidValueOfTheTestSuite() throws {
        var checked = 0
        for (_, testCase) in try TextFile(Repository.shared.appending(path: "data/validation.jsonl")).jsonLines() {
            let schema = try Schema(#require(testCase["schema"]), formats: .ignored)
            guard let grammar = try? ValueGrammar(schema), grammar.widenings.isEmpty else { continue }
            for test in testCase["tests"]?.array ?? [] where test["valid"] == false {
                #expect(!Matcher(.value(grammar, .json)).accepts(try #require(test["text"]?.string)), "\(testCase)")
                checked += 1
            }
        }
        #expect(checked > 100)
    }
}
