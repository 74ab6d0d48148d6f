import TenonGrammar
import TenonSchema
import Testing

struct GrammarTests {
    private let tide = """
        {"type": "object", "properties": {"port": {"type": "string"}, "days": {"type": "integer"}},
         "required": ["port"], "additionalProperties": false}
        """

    @Test func whitespaceIsBoundedAndTheUsualLayoutsFit() throws {
        let matcher = try Matcher(schema: tide)
        for text in [#"{"port":"a","days":1}"#, #"{"port": "a", "days": 1}"#, "{\n    \"port\": \"a\"\n}"] {
            #expect(matcher.after(text)?.isFinished == true)
        }
        for text in [" ", "{\n\n", "{  ", "{\"port\":\n", "{\n" + String(repeating: " ", count: 33), #"{"port": ""} "#]
        {
            #expect(matcher.after(text) == nil)
        }
    }

    @Test(arguments: ["1", "0.", "1e"]) func digitsAreBounded(start: String) throws {
        for schema in [#"{"type": "number"}"#, #"{"type": "number", "minimum": 0}"#] {
            let matcher = try #require(try Matcher(schema: schema).after(start))
            #expect(matcher.accepts("00"))
            #expect(matcher.after(String(repeating: "0", count: 33)) == nil)
        }
    }

    @Test func forcedTextRunsToTheNextChoice() throws {
        let matcher = try Matcher(schema: tide, .spacedJSON)
        #expect(matcher.forcedText == "{\"")
        #expect(matcher.after("{\"p")?.forcedText == "ort\": \"")
        #expect(matcher.after(#"{"days": 1"#)?.forcedText == "")
        #expect(matcher.after(#"{"days": 1,"#)?.forcedText == " \"port\": \"")
        #expect(try Matcher(schema: #"{"format": "date", "type": "string"}"#).after("\"2024")?.forcedText == "-")
    }

    @Test(arguments: [#"{"type": "object", "properties": {}}"#, #"{"type": "object", "properties": []}"#])
    func aToolWithoutArgumentsGetsAnEmptyObject(schema: String) throws {
        let grammar = try ValueGrammar(schema, undeclaredProperties: .omitted)
        #expect(Matcher(.value(grammar, .spacedJSON)).forcedText == "{}")
        #expect(try Matcher(schema: schema).accepts(#"{"a": 1}"#))
    }

    @Test func eachToolKeepsItsOwnDefinitions() throws {
        func call(_ name: String, leg: String) throws -> Grammar {
            let schema = ##"{"$ref": "#/$defs/Leg", "$defs": {"Leg": {"type": "\##(leg)"}}}"##
            return .sequence([.literal(name), .value(try ValueGrammar(schema), .json)])
        }
        let matcher = Matcher(.choice([try call("a:", leg: "null"), try call("b:", leg: "boolean")]))
        #expect(["a:null", "b:true", "a:true", "b:null"].map(matcher.accepts) == [true, true, false, false])
    }

    @Test func aTokenIsJudgedWholeAndMarkersOnlyWhereNamed() throws {
        let start = Matcher(.sequence([.text(excluding: ["<f"]), "<f=tide", .token(Pieces.marker)]))
        let open = try #require(start.after("Well <f"))
        #expect(open.masks(in: try Pieces.token("=tide".utf8)))
        #expect(!open.masks(in: try Pieces.token("=nosuch".utf8)))
        #expect(!start.masks(in: Pieces.marker) && !start.allows(-1) && !start.allows(.max))
        #expect(open.after("=tide")?.masks(in: Pieces.marker) == true)
        #expect(open.after("=tide")?.after(token: Pieces.marker)?.isFinished == true)
    }

    @Test func aCharacterMayBeSplitAcrossTokens() throws {
        let head = try Pieces.token([0xF0, 0x9F])
        let tail = try Pieces.token([0x8C, 0x8A])
        let open = try #require(try Matcher(schema: #"{"type": "string", "maxLength": 1}"#).after("\""))
        #expect(try open.masks(in: head) && !open.masks(in: tail) && !open.masks(in: Pieces.token([0xC0, 0x80])))
        let half = try #require(open.after(token: head))
        #expect(half.masks(in: tail) && half.after("\"") == nil)
        #expect(half.after(token: tail)?.forcedText == "\"")
    }

    @Test func listsAndPermutations() {
        let list = Matcher(.list("a", separator: .sequence([",", .whitespace]), limit: 2))
        #expect(["a", "a,\n a", "", "a,a,a"].map(list.accepts) == [true, true, false, false])
        let parts = Matcher(
            .permutation([.init("a", isRequired: true), .init("b", isRequired: false)], separator: ","))
        #expect(["a", "b,a", "a,b", "b", "a,a", ""].map(parts.accepts) == [true, true, true, false, false, false])
        #expect(Matcher(.repeated(.repeated(.optional("a")))).accepts("aaa"))
    }

    @Test func bareValuesEndAtTheirCloser() throws {
        func parameter(_ value: ValueGrammar) -> Matcher {
            Matcher(.sequence([.value(value, .bare(before: "\n</p>")), "\n</p>"]))
        }
        let members = try #require(try ValueGrammar(tide).objectForms.first).members
        #expect(members.map(\.name) == ["port", "days"] && members.map(\.isRequired) == [true, false])
        #expect(members.map(\.value.types) == [.string, .integer])
        #expect(parameter(members[0].value).after("say \"a\"\n</q> \n</p>")?.isFinished == true)
        #expect(["45\n</p>", "4x\n</p>"].map(parameter(members[1].value).accepts) == [true, false])
        #expect(parameter(try ValueGrammar(#"{"type": "boolean"}"#)).accepts("True\n</p>"))
        #expect(parameter(try ValueGrammar(#"{"enum": ["Oban"]}"#)).forcedText == "Oban\n</p>")
    }

    @Test func delimitedStringsAreRaw() throws {
        let start = try #require(try Matcher(schema: tide, .delimited(by: Pieces.quote)).after("{days:2,"))
        #expect(start.forcedText == "port:")
        #expect(start.after("port:")?.masks(in: Pieces.quote) == true)
        let inside = try #require(start.after("port:")?.after(token: Pieces.quote)?.after("a\"\n}"))
        #expect(inside.masks(in: Pieces.quote) && !inside.isComplete)
        #expect(inside.after(token: Pieces.quote)?.after("}")?.isFinished == true)
        #expect(try Matcher(schema: "{}", .delimited(by: Pieces.quote)).after("{a_b:{}}")?.isFinished == true)
    }

    @Test func aModelWritesPrintableCharactersAsTheyAre() throws {
        let text = try Matcher(schema: #"{"type": "string"}"#, .spacedJSON)
        #expect(text.accepts(#""bücher\n🌊""#) && text.after(#""b\u"#) == nil)
        #expect(try Matcher(schema: #"{"pattern": "^ü$"}"#, .spacedJSON).after(#""\"#) == nil)
        #expect(try Matcher(schema: #"{"pattern": "^\\u0001$"}"#, .spacedJSON).accepts(#""\u0001""#))
    }

    @Test func anUnknownFormatIsAWidening() throws {
        let grammar = try ValueGrammar(#"{"type": "string", "format": "uri-template"}"#)
        #expect("\(grammar.widenings)".contains("uri-template"))
    }
}
