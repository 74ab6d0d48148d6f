import Foundation
import TenonJSON
import TenonSupport
import Testing

@Suite struct JSONTests {
    @Test func writesAsPythonDoesAndKeepsKeyOrder() throws {
        let value = try JSON(parsing: #"{"z":"a\/\u00e9\n\u0001","a":[1,true,null,{}]}"#)
        #expect(value.text(.spaced) == #"{"z": "a/é\n\u0001", "a": [1, true, null, {}]}"#)
        #expect(JSON.array([["k": []]]).text(.indented(2)) == "[\n  {\n    \"k\": []\n  }\n]")
    }

    @Test(arguments: ["9007199254741001", "1", "0.10", "-1E+400", "123456789012345678901234567890"])
    func keepsTheTextOfNumbers(text: String) throws {
        #expect(try JSON(parsing: text).text() == text)
    }

    @Test func comparesNumbersByExactValue() {
        let ascending = ["-1e3", "-2.5", "-0.001", "0", "1e-400", "0.1", "9007199254740992", "9007199254740993"]
        let numbers = ascending.compactMap(JSON.Number.init)
        #expect(numbers.reversed().sorted().map(\.description) == ascending)
        #expect(Set(["100", "1e2", "100.00", "0.1E3"].map(JSON.Number.init)).count == 1)
        #expect(JSON.Number("-0.0") == JSON.Number(0))
        #expect(JSON.Number("-1.2e2")?.exactly(Int8.self) == -120)
        #expect(JSON.Number("1.3e2")?.exactly(Int8.self) == nil)
        #expect(JSON.Number("1.5")?.exactly(Int.self) == nil)
    }

    @Test func tellsEquivalentSpellingsApart() throws {
        #expect(JSON.string("é") != JSON.string("e\u{301}"))
        #expect(try JSON(parsing: #"{"\u00e9": 1, "e\u0301": 2}"#).object?.count == 2)
    }

    @Test(arguments: ["", "{", "[1,]", "01", "1.", "tru", #""\ud800""#, #""\udc00\ud800""#, "\"\n\"", "{1:2}", "1 2"])
    func refusesWhatIsNotJSON(text: String) {
        #expect(throws: JSON.SyntaxError.self) { try JSON(parsing: text) }
    }

    @Test func saysWhereTheFaultIs() {
        let error = #expect(throws: JSON.SyntaxError.self) { try JSON(parsing: "{\n  \"é\" 1}") }
        #expect(error?.description == "line 2, column 7: expected ':' after the key")
    }

    @Test func refusesDeepNesting() {
        let error = #expect(throws: JSON.SyntaxError.self) { try JSON(parsing: String(repeating: "[", count: 100_000)) }
        #expect(error?.reason == "nested more than 256 levels deep")
    }

    @Test func readsWhatIsCertainOfAPrefix() throws {
        #expect(try JSON.parsePrefix(#"{"a": [1, "b\ud83c"#).value == ["a": [1, "b"]])
        #expect(try JSON.parsePrefix(#"{"a": 1, "b": tr"#).value == ["a": 1])
    }

    @Test(arguments: 0..<50 as Range<UInt64>) func randomValuesSurviveEveryForm(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        let value = JSON.array([randomValue(depth: 3, using: &random)])
        for layout in [JSON.Layout.compact, .spaced, .indented(2)] {
            #expect(try JSON(parsing: value.text(layout)) == value)
        }
        #expect(try JSONDecoder().decode(JSON.self, from: JSONEncoder().encode(value)) == value)
        let scalars = value.text().unicodeScalars
        for end in scalars.indices { #expect(try !JSON.parsePrefix(String(scalars[..<end])).isComplete) }
    }

    private func randomValue(depth: Int, using random: inout SeededGenerator) -> JSON {
        let count = Int.random(in: 0...(depth == 1 ? 16 : 3), using: &random)
        switch Int.random(in: 0..<(depth > 0 ? 8 : 5), using: &random) {
        case 0: return .null
        case 1: return .bool(.random(using: &random))
        case 2: return JSON(random.next())
        case 3: return JSON(Double.random(in: -1e6...1e6, using: &random))
        case 4: return .string(String("a\"\\\n\u{0}é🌊/".shuffled(using: &random).prefix(count)))
        case 5: return .array((0..<count).map { _ in randomValue(depth: depth - 1, using: &random) })
        default:
            return .object(JSON.Object((0..<count).map { ("k\($0)", randomValue(depth: depth - 1, using: &random)) }))
        }
    }
}
