import Foundation
import TenonJSON
import TenonSDK
import Testing

@Suite struct DynamicSchemaTests {
    typealias Dynamic = DynamicGenerationSchema

    let word = Dynamic(type: String.self)
    let menu = Dynamic(
        name: "Menu",
        properties: [.init(name: "dishes", schema: .init(arrayOf: .init(referenceTo: "Dish"), maximumElements: 2))])

    @Test func referencesResolveToDependencies() throws {
        let dish = Dynamic(name: "Dish", properties: [.init(name: "name", schema: word, isOptional: true)])
        let schema = try GenerationSchema(root: menu, dependencies: [dish])
        #expect(
            schema.json["properties"]?["dishes"] == ["type": "array", "items": ["$ref": "#/$defs/Dish"], "maxItems": 2])
        #expect(schema.json["$defs"]?["Dish"]?["required"] == [])
        #expect(try JSONDecoder().decode(GenerationSchema.self, from: JSONEncoder().encode(schema)) == schema)
    }

    @Test func eachFaultSaysHowToMendIt() {
        func fault(_ root: Dynamic, _ others: Dynamic...) -> String? {
            #expect(throws: GenerationSchema.SchemaError.self) {
                try GenerationSchema(root: root, dependencies: others)
            }?
            .errorDescription
        }
        let twice = Dynamic(name: "A", properties: [.init(name: "x", schema: word), .init(name: "x", schema: word)])
        #expect(fault(menu) == "No schema is named Dish. Add it to the dependencies.")
        #expect(fault(menu, Dynamic(name: "Menu", anyOf: ["a"])) == "Two different schemas are named Menu. Rename one.")
        #expect(fault(twice) == "A has two properties named x. Rename one.")
        #expect(fault(Dynamic(name: "B", anyOf: [String]())) == "B has no choices. Add at least one.")
    }
}
