import Foundation
import ModelTestSupport
import TenonJSON
import TestSupport
import Testing

struct SchemaCommandTests {
    private let folder: ScratchFolder
    private let tide = """
        {"type": "object", "required": ["port"], "additionalProperties": false,
         "properties": {"port": {"enum": ["Oban", "Wick"]}, "days": {"type": "integer", "minimum": 1}}}
        """

    init() throws {
        folder = try ScratchFolder()
        try folder.write("\u{FEFF}" + tide.replacing("\n", with: "\r\n"), to: "tide.json")
    }

    @Test func validateSaysWhatIsWrong() async throws {
        #expect(try await tenon("validate", "tide.json", "-", in: folder.url, input: #"{"port": "Oban"}"#).status == 0)
        let outcome = try await tenon(
            "validate", "tide.json", "-", in: folder.url, input: #"{"port": "Hull", "dayz": 2}"#)
        #expect(outcome.status == 1)
        #expect(
            outcome.output == """
                standard input is not valid:
                  /port must be one of "Oban", "Wick", but is "Hull"
                  /dayz is not a known property; use "days" instead

                """)
        let json = try await tenon("validate", "tide.json", "-", "--json", in: folder.url, input: "{}").json
        #expect(
            json == ["valid": false, "errors": [["pointer": "", "message": #"lacks the required property "port""#]]])
    }

    @Test(arguments: [
        (##"{"items": {"$ref": "#/$defs/Leg"}}"##, "bad.json: The schema at #/items/$ref refers to"),
        ("{", "bad.json is not valid JSON"),
    ])
    func validateNamesTheFileAtFault(schema: String, expected: String) async throws {
        try folder.write(schema, to: "bad.json")
        let outcome = try await tenon("validate", "bad.json", "tide.json", in: folder.url)
        #expect(outcome.status == 1 && outcome.errors.contains(expected), "\(outcome.errors)")
    }

    @Test func benchMasksCountsEachVerdict() async throws {
        func line(_ schema: JSON, _ text: String, valid: Bool) -> String {
            let json: JSON = ["schema": schema, "tests": [["text": .string(text), "valid": .bool(valid)]]]
            return json.text() + "\n"
        }
        let schema = try JSON(parsing: tide)
        let model = try await TestModel.small().path
        let cases =
            line(schema, #"{"days": 2, "port": "Wick"}"#, valid: true) + line(["uniqueItems": true], "[]", valid: true)
            + line(schema, "{}", valid: true) + line(schema, #"{"port": "Oban"}"#, valid: false)
        let report = try await tenon("bench", "masks", "-", "--model", model, "--json", input: cases).json
        let counts = ["schemas", "passing", "refused", "valid_rejected", "invalid_accepted"].map { report[$0]?.int }
        #expect(counts == [4, 1, 1, 1, 1])
        #expect(report["mask_us"]?.object?.keys == ["mean", "p50", "p99"])
    }
}
