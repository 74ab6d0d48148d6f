import TenonGrammar
import TenonJSON
import TenonSchema
import Testing

struct KeywordTests {
    struct Case: CustomTestStringConvertible {
        let testDescription: String
        let valid: [String]
        /// Texts that are refused at their last byte and no sooner, or that are only incomplete.
        let refused: [String]

        init(_ schema: String, _ valid: [String], _ refused: [String]) {
            testDescription = schema
            self.valid = valid
            self.refused = refused
        }
    }

    static let numbers: [Case] = [
        Case(#"{"type": "integer", "minimum": 3}"#, ["3", "10"], ["1", "-", "0", "3."]),
        Case(
            #"{"type": "integer", "minimum": -15, "exclusiveMaximum": 120}"#, ["-15", "0", "119"], ["-16", "120", "00"]),
        Case(
            #"{"type": "number", "exclusiveMinimum": 0, "maximum": 1}"#, ["1.0", "0.001", "1e-06"],
            ["2", "0", "1.01", "1e1"]),
        Case(#"{"type": "number", "multipleOf": 0.01}"#, ["19.99", "-3", "1.500"], ["19.991"]),
        Case(#"{"type": "integer", "multipleOf": 7, "minimum": 10, "maximum": 30}"#, ["14", "28"], ["3", "15", "7"]),
        Case(#"{"type": "integer", "maximum": 9007199254741001}"#, ["9007199254741001"], ["9007199254741002"]),
        Case(#"{"type": "number", "maximum": 1e30}"#, ["1e19"], ["1e31"]),
        Case(#"{"enum": [1, 2.5, 1e50, true]}"#, ["1", "2.50", "1e50", "true"], ["3", "2.6", "f"]),
        Case(#"{"type": "number", "not": {"type": "integer"}}"#, ["0.5"], ["1", "1.0"]),
    ]

    static let strings: [Case] = [
        Case(#"{"type": "string", "maxLength": 3}"#, [#""a\"b""#, #""\u0041\/é""#], [#""abcd"#, "\"\n", #""\x"#]),
        Case(
            #"{"type": "string", "maxLength": 1}"#, [#""\uD83C\uDF0A""#, #""🌊""#], [#""\uD83C""#, #""\uDC"#, #""🌊a"#]),
        Case(#"{"type": "string", "pattern": "[0-9]"}"#, [#""a1b""#], [#""ab""#]),
        Case(#"{"type": "string", "pattern": "^(?!-)[a-z-]+$"}"#, [#""a-""#], [#""-"#]),
        Case(#"{"type": "string", "pattern": "^\\S+$"}"#, [#""é""#, #""\u00e9""#], [#""a "#, #""\n"#]),
        Case(#"{"type": "string", "pattern": "^x+$", "maxLength": 4}"#, [#""xxxx""#], [#""xxxxx"#, #""""#]),
        Case(
            #"{"type": "string", "pattern": "^(aaa|bb)+$", "minLength": 4, "maxLength": 4}"#, [#""bbbb""#],
            [#""a"#, #""bb""#]),
        Case(#"{"type": "string", "format": "date"}"#, [#""2024-02-29""#], [#""2023-02-29"#, #""2024-13"#]),
        Case(#"{"type": "string", "format": "email", "pattern": "org$"}"#, [#""a@b.org""#], [#""a@b.com""#]),
        Case(#"{"enum": ["a\"b", "é", "ab"], "maxLength": 2}"#, [#""é""#, #""\u00E9""#], [#""a\"#, #""e"#]),
        Case(#"{"type": "string", "not": {"enum": ["a", ""]}}"#, [#""ab""#], [#""a""#, #""""#]),
        Case(#"{"type": ["string", "null"]}"#, ["null", #""""#], ["1"]),
    ]

    static let containers: [Case] = [
        Case(
            #"{"prefixItems": [{"const": 1}, {"type": "string"}], "items": false}"#, ["[]", #"[1, "a"]"#],
            ["[2", #"[1, "a","#]),
        Case(#"{"type": "array", "minItems": 2, "maxItems": 3}"#, ["[1,[]]", "[1,2,3]"], ["[1]", "[1,2,3,", "[1 "]),
        Case(
            #"{"properties": {"path": {}, "from": {}, "count": {}}, "required": ["from"], "additionalProperties": false}"#,
            [#"{"count": 1, "from": 2}"#], [#"{"count": 1}"#, #"{"count": 1, "c"#, #"{"from":1,"path":1,"count":1,"#]),
        Case(
            #"{"properties": {"a": {}, "b": {}, "c": {}}, "required": ["b"], "x-order": ["c", "b", "a"], "additionalProperties": false}"#,
            [#"{"c": 1, "b": 1, "a": 1}"#, #"{"b": 1}"#], [#"{"a"#, #"{"b": 1, "c"#]),
        Case(#"{"properties": {"é": {"type": "null"}}}"#, [#"{"éa": 1}"#], [#"{"\u00e9": 1"#, #"{"é": null, "é""#]),
        Case(
            #"{"patternProperties": {"^a": {"type": "integer"}, "b$": {"minimum": 5}}, "additionalProperties": false}"#,
            [#"{"ab": 5, "a": 1, "b": ""}"#], [#"{"ab": 1}"#, #"{"c""#]),
        Case(#"{"propertyNames": {"maxLength": 1}, "minProperties": 1}"#, [#"{"a": 1}"#], ["{}", #"{"ab"#]),
        Case(#"{"required": ["a"], "maxProperties": 1}"#, [#"{"a": 1}"#], [#"{"b"#, #"{"a": 1,"#]),
        Case(#"{"dependencies": {"a": ["b"]}}"#, [#"{"b": 1}"#, #"{"a": 1, "b": 1}"#, "1"], [#"{"a": 1}"#]),
        Case(#"{"const": {"a": [1], "b": null}}"#, [#"{"b": null, "a": [1]}"#], [#"{"a": []"#]),
        Case(#"{"properties": {"a": {"type": "string", "minLength": 2, "maxLength": 1}}}"#, ["{}"], [#"{"a""#]),
    ]

    static let combinations: [Case] = [
        Case(
            ##"{"type": "object", "properties": {"parts": {"type": "array", "items": {"$ref": "#"}}}}"##,
            [#"{"parts": [{"parts": [{}]}]}"#], [#"{"parts": [{"parts": [1"#]),
        Case(#"{"allOf": [{"minimum": 2}, {"type": "integer", "maximum": 3}]}"#, ["2", "3"], ["1", "4"]),
        Case(
            #"{"type": "object", "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}"#, [#"{"a": 1}"#, #"{"b": 1}"#],
            ["{}", #"{"a": 1, "b""#]),
        Case(#"{"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 2}]}"#, ["1", "2.5"], ["3", "1."]),
        Case(
            #"{"oneOf": [{"type": "array", "items": {"type": "null"}}, {"type": "array", "items": {"type": "string"}}]}"#,
            ["[null]", #"[""]"#], ["[]"]),
        Case(
            #"{"type": "object", "if": {"properties": {"a": {"const": 1}}, "required": ["a"]}, "then": {"required": ["b"]}}"#,
            [#"{"a": 2}"#, #"{"a": 1, "b": 1}"#], [#"{"a": 1}"#]),
    ]

    @Test(arguments: numbers + strings + containers + combinations) func masksAreExact(_ testCase: Case) throws {
        let schema = try Schema(JSON(parsing: testCase.testDescription))
        let grammar = try ValueGrammar(schema)
        #expect(grammar.widenings == [])
        let matcher = Matcher(.value(grammar, .json))
        for text in testCase.valid {
            #expect(matcher.accepts(text), "\(text)")
            #expect(schema.accepts(try JSON(parsing: text)), "\(text)")
        }
        for text in testCase.refused {
            let before = try #require(matcher.after(String(text.unicodeScalars.dropLast())), "\(text)")
            let last = try #require(text.unicodeScalars.last)
            // A number is the only value whose text can be valid so far and yet whole.
            #expect(
                last.properties.numericType == nil || Double(text) == nil
                    ? before.after(String(last)) == nil : !matcher.accepts(text), "\(text)")
        }
    }

    @Test(arguments: Format.allCases) func formatsAreMasked(format: Format) throws {
        let grammar = try ValueGrammar(#"{"type": "string", "format": "\#(format.rawValue)"}"#)
        #expect(grammar.widenings == [])
        #expect(Matcher(.value(grammar, .json)).accepts("\"\(format.example)\""))
        #expect(Matcher(.value(grammar, .json)).after("\"\(format.example) ") == nil)
    }

    @Test(arguments: [
        (
            #"{"properties": {"tags": {"uniqueItems": true}}}"#, "#/properties/tags: uniqueItems is not masked",
            #"{"tags": [1, 1]}"#
        ),
        (#"{"items": {"pattern": "a\\b"}}"#, "#/items: the pattern has a lookaround or a word boundary", #"["ab"]"#),
        (#"{"pattern": "a.{30}$"}"#, "#: the pattern needs too large an automaton", #""b""#),
        (#"{"contains": {"const": 1}}"#, "#: contains is not masked", "[2]"),
    ])
    func whatIsNotMaskedIsReportedAndLeftToTheValidator(source: String, report: String, slipsThrough: String) throws {
        let schema = try Schema(JSON(parsing: source))
        let grammar = try ValueGrammar(schema)
        #expect(grammar.widenings.map(\.description) == [report])
        #expect(Matcher(.value(grammar, .json)).accepts(slipsThrough))
        #expect(!schema.accepts(try JSON(parsing: slipsThrough)))
    }
}
