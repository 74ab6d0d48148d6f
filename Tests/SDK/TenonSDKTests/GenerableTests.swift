import Foundation
import TenonJSON
import TenonSDK
import Testing

@Generable(description: "A journey") struct Trip: Equatable {
    @Guide(.anyOf(["Oslo", "Rome"])) let city: String
    @Guide(description: "How long", .range(1...9)) var nights: Int?
    @Guide(.maximumCount(3)) let stops: [Stop]
    let constant = 1
    var summary: String { city }

    @Generable struct Stop: Equatable {
        @Guide(#/[A-Z]{3}/#) let code: String
        let pace: Pace
    }

    @Generable enum Pace: String {
        case slow
        case fast = "in a hurry"
    }
}

@Generable struct Tree: Equatable {
    let id: Int
    let children: [Tree]
}

@Generable indirect enum Shape: Equatable {
    case point
    case circle(radius: Double, label: String?)
    case scaled(Shape, Int)
}

@Generable(name: "Note", representNilExplicitlyInGeneratedContent: true) private struct Memo {
    let `default`: String?
    @Guide(.count(2), .element(.minimum(0))) let marks: [Int]
}

@Suite struct GenerableTests {
    let trip = Trip(city: "Oslo", nights: nil, stops: [.init(code: "BGO", pace: .fast)])

    @Test func aStructBecomesJSONSchemaInDeclaredOrder() throws {
        let expected = #"""
            {"title": "Trip", "description": "A journey", "type": "object", "properties": {
              "city": {"type": "string", "enum": ["Oslo", "Rome"]},
              "nights": {"type": "integer", "minimum": 1, "maximum": 9, "description": "How long"},
              "stops": {"type": "array", "items": {"$ref": "#/$defs/Stop"}, "maxItems": 3}},
             "required": ["city", "stops"], "additionalProperties": false, "x-order": ["city", "nights", "stops"],
             "$defs": {"Stop": {"title": "Stop", "type": "object", "properties": {
               "code": {"type": "string", "pattern": "^(?:[A-Z]{3})$"},
               "pace": {"type": "string", "enum": ["slow", "in a hurry"]}},
              "required": ["code", "pace"], "additionalProperties": false, "x-order": ["code", "pace"]}}}
            """#
        #expect(try Trip.generationSchema.json.text() == JSON(parsing: expected).text())
    }

    @Test func valuesRoundTripAndNilIsLeftOut() throws {
        #expect(
            trip.generatedContent.jsonString == #"{"city": "Oslo", "stops": [{"code": "BGO", "pace": "in a hurry"}]}"#)
        #expect(try Trip(trip.generatedContent) == trip)
    }

    @Test func nilCanBeExplicit() {
        let schema = Memo.generationSchema
        #expect(schema.name == "Note")
        #expect(schema.json["required"] == ["default", "marks"])
        #expect(schema.json["properties"]?["marks"]?["items"] == ["type": "integer", "minimum": 0])
        #expect(Memo(default: nil, marks: []).generatedContent.jsonString == #"{"default": null, "marks": []}"#)
    }

    @Test func aTypeCanContainItself() {
        #expect(Tree.generationSchema.json["properties"]?["children"]?["items"] == ["$ref": "#"])
        #expect(
            [Tree].generationSchema.json["$defs"]?["Tree"]?["properties"]?["children"]?["items"] == [
                "$ref": "#/$defs/Tree"
            ])
    }

    @Test func payloadsFollowTheNameOfTheCase() throws {
        let shape = Shape.scaled(.circle(radius: 1.5, label: nil), 2)
        #expect(
            shape.generatedContent.jsonString
                == #"{"type": "scaled", "value": {"type": "circle", "radius": 1.5}, "value1": 2}"#)
        #expect(try Shape(shape.generatedContent) == shape)
        #expect(Shape.generationSchema.json["$defs"]?["DiscriminatedCircle"]?["required"] == ["type", "radius"])
    }

    @Test func everyPrefixGivesAPartialValueWithStableIdentity() throws {
        let text = trip.generatedContent.jsonString
        let id = GenerationID()
        let partials = try (1...text.count).map {
            try Trip.PartiallyGenerated(GeneratedContent(GeneratedContent(json: String(text.prefix($0))), id: id))
        }
        #expect(partials.first?.city == nil)
        #expect(partials.last?.stops?.first?.pace == .fast)
        #expect(Set(partials.compactMap { $0.stops?.first?.id }).count == 1)
    }

    @Test func aMismatchNamesTheProperty() throws {
        let content = try GeneratedContent(json: #"{"city": "Oslo", "stops": [{"code": "BGO", "pace": "run"}]}"#)
        let error = #expect(throws: GeneratedContent.ParsingError.self) { try Trip(content) }
        #expect(error?.debugDescription == "In 'stops': In 'pace': Expected one of: slow, in a hurry.")
    }

    @Test func numbersStayExact() throws {
        let content = try GeneratedContent(json: #"{"id": 9007199254741001, "price": 0.1}"#)
        #expect(try content.value(Int.self, forProperty: "id") == 9_007_199_254_741_001)
        #expect(try content.value(Decimal.self, forProperty: "price").generatedContent.jsonString == "0.1")
        #expect(Float(0.1).generatedContent.jsonString == "0.1")
    }

    @Test func buildersPutEachValueOnALine() {
        let isLate = Bool(true)
        let prompt = Prompt {
            "Plan this:"
            Trip.Stop(code: "BGO", pace: .slow)
            if isLate { "Hurry." } else { "Relax." }
            for day in 1...2 { "Day \(day)" }
        }
        #expect(prompt.parts.text == "Plan this:\n{\"code\": \"BGO\", \"pace\": \"slow\"}\nHurry.\nDay 1\nDay 2")
    }
}
