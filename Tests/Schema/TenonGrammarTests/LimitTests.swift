import TenonGrammar
import TenonJSON
import TenonSchema
import TenonSupport
import Testing

/// Schemas that are bad, or so large that anything worse than linear work would not finish.
struct LimitTests {
    @Test(arguments: [
        ("false", "at # accepts no value"),
        (
            #"{"type": "object", "required": ["a"], "properties": {"a": {"type": "integer", "minimum": 3, "maximum": 2}}}"#,
            "at #/properties/a accepts no value"
        ),
        (#"{"type": "string", "pattern": "^a$", "minLength": 2}"#, "at # accepts no value"),
        (#"{"type": "integer", "minimum": 1e30}"#, "of up to 20 digits"),
        (#"{"type": "object", "required": ["a"], "additionalProperties": false}"#, "at # accepts no value"),
        (##"{"type": "object", "required": ["next"], "properties": {"next": {"$ref": "#"}}}"##, "nested without end"),
    ])
    func unsatisfiableSchemasAreRefused(schema: String, expected: String) {
        let error = #expect(throws: TenonError.self) { try ValueGrammar(schema) }
        #expect(error?.message.contains(expected) == true, "\(error?.message ?? "")")
    }

    @Test(arguments: [1999, 2000, 2001, 50_000, 1_000_000]) func lengthsAreCounted(limit: Int) throws {
        let matcher = try Matcher(schema: #"{"type": "string", "maxLength": \#(limit)}"#)
        let full = try #require(matcher.after("\"" + String(repeating: "a", count: limit)))
        #expect(full.forcedText == "\"")
    }

    @Test func tenThousandValues() throws {
        let words = (0..<10_000).map { JSON.string("port \($0)") }
        let numbers = (0..<10_000).map { JSON($0 * 3) }
        let schemas: [JSON] = [
            ["enum": .array(words + numbers)], ["oneOf": .array((words + numbers).map { ["const": $0] })],
        ]
        for schema in schemas {
            let matcher = Matcher(.value(try ValueGrammar(Schema(schema)), .json))
            #expect(
                [#""port 9999""#, "29997", #""port 10000""#, "29998"].map(matcher.accepts) == [
                    true, true, false, false,
                ])
        }
    }

    @Test func fiveHundredTools() throws {
        let tools: [JSON] = (0..<500).map { number in
            [
                "type": "object", "required": ["name", "n"],
                "properties": ["name": ["const": "tool\(number)"], "n": ["const": JSON(number)]],
            ]
        }
        let union = try ValueGrammar(Schema(["oneOf": .array(tools)]))
        #expect(union.widenings == [])
        for grammar in [
            .value(union, .json), Grammar.choice(try tools.map { .value(try ValueGrammar(Schema($0)), .json) }),
        ] {
            let named = try #require(Matcher(grammar).after(#"{"name": "tool499", "n": "#))
            #expect(named.forcedText == "499")
        }
    }

    @Test func nestedQuantifiers() throws {
        let matcher = try Matcher(schema: #"{"type": "string", "pattern": "(a+)+$"}"#)
        let text = "\"" + String(repeating: "a", count: 100_000)
        #expect(matcher.accepts(text + "\"") && !matcher.accepts(text + "!\""))
    }

    @Test func ambiguousRecursionDoesNotMultiply() throws {
        let matcher = try Matcher(
            schema: """
                {"anyOf": [{"type": "array", "items": {"$ref": "#"}, "maxItems": 1},
                           {"type": "array", "items": {"$ref": "#"}, "minItems": 1}]}
                """)
        #expect(matcher.accepts(String(repeating: "[", count: 100) + String(repeating: "]", count: 100)))
    }

    @Test(arguments: ["{}", ##"{"type": "array", "items": {"$ref": "#"}}"##])
    func nestingStopsWithinWhatCanBeParsed(schema: String) throws {
        var matcher = try Matcher(schema: schema)
        var depth = 0
        while depth <= JSON.maximumDepth, matcher.advance(bytes: "[".utf8) { depth += 1 }
        #expect((100...JSON.maximumDepth).contains(depth))
        #expect(matcher.accepts(String(repeating: "]", count: depth)))
    }

    @Test(arguments: ["anyOf", "allOf"], [false, true])
    func sharedDefinitionsDoNotMultiply(combinator: String, isNegated: Bool) throws {
        var definitions: JSON.Object = ["d50": ["type": "string"]]
        for level in 0..<50 {
            let next: JSON = ["$ref": "#/$defs/d\(level + 1)"]
            definitions["d\(level)"] = .object([combinator: [next, next]])
        }
        let top: JSON = ["$ref": "#/$defs/d0"]
        let schema = try Schema(["$defs": .object(definitions), "allOf": [isNegated ? ["not": top] : top]])
        #expect(Matcher(.value(try ValueGrammar(schema), .json)).accepts(isNegated ? "1" : #""a""#))
    }

    @Test func choicesThatMultiplyAreWidened() throws {
        let choices: [JSON] = (0..<40).map { ["anyOf": [["required": ["a\($0)"]], ["required": ["b\($0)"]]]] }
        let grammar = try ValueGrammar(Schema(["type": "object", "allOf": .array(choices)]))
        #expect(grammar.widenings.first?.reason == "its alternatives combine in too many ways to be masked")
    }
}
