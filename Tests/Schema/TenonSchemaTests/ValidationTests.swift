import Foundation
import TenonJSON
import TenonSchema
import TenonSupport
import TestSupport
import Testing

struct ValidationTests {
    private func messages(_ schema: String, _ value: String) throws -> [String] {
        try Schema(JSON(parsing: schema)).violations(in: JSON(parsing: value)).map(\.description)
    }

    @Test(.enabled(if: Repository.hasSharedData, "needs ../shared/data"), arguments: ["validation", "schemas"])
    func agreesWithPublishedLabels(file: String) throws {
        let cases = try TextFile(Repository.shared.appending(path: "data/\(file).jsonl")).jsonLines()
        #expect(!cases.isEmpty)
        for (_, testCase) in cases {
            let schema = try Schema(#require(testCase["schema"]), formats: file == "schemas" ? .asserted : .ignored)
            for test in try #require(testCase["tests"]?.array) {
                let violations = schema.violations(in: try JSON(parsing: #require(test["text"]?.string)))
                #expect(violations.isEmpty == test["valid"]?.bool, "\(testCase["id"] ?? .null): \(violations)")
            }
        }
    }

    @Test func violationsSayWhereAndWhatWouldBeAccepted() throws {
        let schema = """
            {"properties": {"port": {"enum": ["Oban", "Wick"]}, "days": {"type": "integer", "minimum": 1},
                            "a/b": {"items": {"type": ["string", "null"]}}},
             "required": ["when"], "additionalProperties": false}
            """
        #expect(
            try messages(schema, #"{"port": "Hull", "days": 0, "dayz": 1, "a/b": [null, 3]}"#) == [
                #"the value lacks the required property "when""#,
                #"/port must be one of "Oban", "Wick", but is "Hull""#,
                "/days must be at least 1, but is 0",
                #"/dayz is not a known property; use "days" instead"#,
                "/a~1b/1 must be a string or null, but is 3",
            ])
    }

    @Test(arguments: [
        (#"{"maximum": 9007199254740992}"#, "9007199254740992", "9007199254740993"),
        (#"{"multipleOf": 0.01}"#, "19.99", "19.991"),
        (#"{"multipleOf": 3}"#, "3e400", "1e400"),
        (#"{"minimum": 1, "exclusiveMinimum": true}"#, "1.1", "1"),
        (#"{"maxLength": 1}"#, #""\uD83C\uDF0A""#, #""e\u0301""#),
        (#"{"const": "\u00e9"}"#, #""é""#, #""e\u0301""#),
        (#"{"items": [{"type": "string"}], "additionalItems": false}"#, #"["a"]"#, #"["a", 1]"#),
        (#"{"dependencies": {"a": ["b"], "b": {"required": ["c"]}}}"#, #"{"b": 1, "c": 1}"#, #"{"a": 1, "b": 1}"#),
        (
            ##"{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#n", "maximum": 0, "definitions": {"n": {"$id": "#n", "type": "integer"}}}"##,
            "5", "5.5"
        ),
        (
            ##"{"$id": "urn:a", "$ref": "urn:b", "$defs": {"x": {"$dynamicAnchor": "item", "type": "string"}, "list": {"$id": "urn:b", "items": {"$dynamicRef": "#item"}, "$defs": {"x": {"$dynamicAnchor": "item"}}}}}"##,
            #"["a"]"#, "[1]"
        ),
    ])
    func tellsValidFromInvalid(schema: String, valid: String, invalid: String) throws {
        #expect(try messages(schema, valid) == [])
        #expect(try messages(schema, invalid) != [])
    }

    @Test(arguments: Format.allCases) func formatsAreAssertedUnlessIgnored(format: Format) throws {
        let json: JSON = ["format": .string(format.rawValue)]
        let broken: JSON = .string(format.example + " ")
        #expect(try Schema(json).violations(in: .string(format.example)) == [])
        #expect(try Schema(json).violations(in: broken).count == 1)
        #expect(try Schema(json, formats: .ignored).violations(in: broken) == [])
    }

    @Test(arguments: [("2024-02-29", true), ("2000-02-29", true), ("1900-02-29", false), ("2025-04-31", false)])
    func datesFollowTheCalendar(date: String, isValid: Bool) throws {
        #expect(try Schema(["format": "date"]).violations(in: .string(date)).isEmpty == isValid)
    }

    @Test(arguments: [
        (##"{"properties": {"a": {"$ref": "#/$defs/Leg"}}}"##, "#/properties/a/$ref refers to '#/$defs/Leg'"),
        (##"{"$defs": {"a": {"allOf": [{"$ref": "#/$defs/a"}]}}, "$ref": "#/$defs/a"}"##, "#/$defs/a refers to itself"),
        (#"{"items": {"type": "strng"}}"#, "Did you mean 'string'?"),
        (#"{"maxLength": -1}"#, "#/maxLength must be a whole number"),
        (#"{"multipleOf": 0}"#, "#/multipleOf must be a number above 0"),
        (#"{"pattern": "(a"}"#, "#/pattern has a pattern that cannot be used"),
        ("[]", "# must be an object"),
    ])
    func badSchemasAreRefusedWithTheirPointer(schema: String, expected: String) throws {
        let json = try JSON(parsing: schema)
        let error = #expect(throws: TenonError.self) { try Schema(json) }
        #expect(error?.message.contains(expected) == true, "\(error?.message ?? "")")
    }

    @Test func sharedDefinitionsDoNotTakeExponentialTime() throws {
        var definitions: JSON.Object = ["d50": ["type": "string"]]
        for level in 0..<50 {
            let next: JSON = ["$ref": "#/$defs/d\(level + 1)"]
            definitions["d\(level)"] = ["anyOf": [next, next]]
        }
        #expect(try Schema(["$defs": .object(definitions), "$ref": "#/$defs/d0"]).violations(in: 1).count == 1)
    }

    @Test func theDeepestValueIsCheckedAgainstARecursiveSchema() throws {
        let depth = JSON.maximumDepth
        let value = String(repeating: "[", count: depth) + "1" + String(repeating: "]", count: depth)
        #expect(
            try messages(##"{"type": "array", "items": {"$ref": "#"}}"##, value).first?.hasSuffix("but is 1") == true)
    }
}
