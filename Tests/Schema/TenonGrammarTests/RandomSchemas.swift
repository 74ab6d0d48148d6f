import TenonJSON
import TenonSupport

/// Small schemas that mix every keyword, and small values that have a fair chance of fitting them.
struct RandomSchemas {
    var random: SeededGenerator

    private static let names = ["a", "b", "ab", "é", ""]
    private static let numbers: [JSON] = [-10, -1, 0, 1, 2, 3, 6, 10, 25, JSON(0.5), JSON(-1.5), JSON(2.25)]
    private static let texts: [JSON] = ["", "a", "b", "ab", "ba", "aaa", "abab", "é", "a\n", "\"", "🌊", "1", "a-b"]
    private static let patterns: [JSON] = [
        "a", "^a", "b$", "^[ab]*$", "^(ab)+$", "^.{2,3}$", "^(?!a)", "^[a-z]+(-[a-z]+)?$", "^\\S*$", "[^a]", "a\\b",
        "^$|é",
    ]

    init(seed: Int) { random = SeededGenerator(seed: UInt64(seed)) }

    mutating func pick<Element>(_ options: [Element]) -> Element { options[upTo(options.count - 1)] }
    mutating func upTo(_ limit: Int) -> Int { .random(in: 0...limit, using: &random) }

    mutating func value(depth: Int = 2) -> JSON {
        switch upTo(depth > 0 ? 5 : 2) {
        case 0: pick([.null, true, false])
        case 1: pick(Self.numbers)
        case 2: pick(Self.texts)
        case 3: .array((0..<upTo(3)).map { _ in value(depth: depth - 1) })
        default: .object(JSON.Object((0..<upTo(3)).map { _ in (pick(Self.names), value(depth: depth - 1)) }))
        }
    }

    mutating func schema(depth: Int = 3, isNested: Bool = false) -> JSON {
        if upTo(15) == 0 { return isNested ? pick([true, false, ["$ref": "#"]]) : true }
        return .object(JSON.Object((0...upTo(3)).flatMap { _ in keywords(depth: depth, isNested: isNested) }))
    }

    private mutating func keywords(depth: Int, isNested: Bool) -> [(String, JSON)] {
        func part() -> JSON { schema(depth: depth - 1, isNested: true) }
        func branch() -> JSON { schema(depth: depth - 1, isNested: isNested) }
        func names() -> JSON { .array((0...upTo(1)).map { _ in .string(pick(Self.names)) }) }
        let types: [JSON] = ["null", "boolean", "integer", "number", "string", "array", "object", "object"]
        return switch upTo(depth > 0 ? 18 : 8) {
        case 0, 1: [("type", upTo(2) == 0 ? [pick(types), pick(types)] : pick(types))]
        case 2: [("enum", .array((0...upTo(4)).map { _ in value(depth: 1) }))]
        case 3: [(pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]), pick(Self.numbers))]
        case 4: [("multipleOf", pick([2, 3, JSON(0.5), JSON(0.75)]))]
        case 5: [(pick(["min", "max"]) + pick(["Length", "Items", "Properties"]), JSON(upTo(3)))]
        case 6: [("pattern", pick(Self.patterns))]
        case 7: [("required", names())]
        case 8: [("dependentRequired", .object([pick(Self.names): names()]))]
        case 9, 10: [("properties", .object(JSON.Object((0...upTo(2)).map { _ in (pick(Self.names), part()) })))]
        case 11: [(pick(["additionalProperties", "items"]), upTo(1) == 0 ? false : part())]
        case 12: [("patternProperties", .object([pick(Self.patterns).string ?? "": part()]))]
        case 13: [("prefixItems", [part(), part()])]
        case 14, 15: [(pick(["anyOf", "oneOf", "allOf"]), .array((0...1 + upTo(1)).map { _ in branch() }))]
        case 16: [("not", branch())]
        case 17: [("if", branch()), (pick(["then", "else"]), branch())]
        default: [(pick(["propertyNames", "propertyNames", "contains", "unevaluatedProperties"]), part())]
        }
    }
}
