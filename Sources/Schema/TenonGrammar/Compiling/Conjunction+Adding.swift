import TenonJSON
import TenonSchema

extension Conjunction {
    init(_ claims: [Claim], in schema: Schema) {
        self.init()
        for claim in claims { add(.claim(claim), from: claim.id, in: schema) }
    }

    /// Takes on a condition that arises in the subschema `origin`.
    mutating func add(_ condition: Condition, from origin: Schema.ID, in schema: Schema) {
        switch condition {
        case .claim(.holds(let id)):
            for keyword in schema.nodes[id].keywords { add(keyword, from: id, in: schema) }
            return
        case .keyword(let keyword): return add(keyword, from: origin, in: schema)
        case .claim(.fails(let id)): if taken.insert(.fails(id)).inserted { failures.append(id) }
        case .noneOf(let values): excludedValues += values
        case .notMultiple(let step): excludedSteps.append(step.gridStep)
        case .notText(let keyword): texts.append((keyword, true, origin))
        case .member(let name, let claim): memberClaims.append((name, claim))
        case .absent(let name): absent.append(name)
        case .item(let index, let claim): itemClaims.append((index, claim))
        case .unmasked(let reason): unmasked.append((.all, reason, origin))
        }
        isPlain = false
    }

    private mutating func add(_ keyword: Keyword, from origin: Schema.ID, in schema: Schema) {
        switch keyword {
        case .never: types = []
        case .type(let allowed): types.formIntersection(allowed)
        case .values(let list, let set): values = values?.filter(set.contains) ?? list
        case .order(let names): order = order ?? names
        case .unknownFormat(let name):
            unmasked.append((.string, "the format \(name) is neither masked nor checked", origin))
        case .reference(let id): if taken.insert(.holds(id)).inserted { add(.holds(id), from: origin, in: schema) }
        case .allOf(let ids): for id in ids { add(.holds(id), from: origin, in: schema) }
        case .not(let id): add(.fails(id), from: origin, in: schema)
        case .anyOf, .oneOf, .conditional, .dependentRequired, .dependentSchema: choices.append((keyword, origin))
        default:
            isPlain = false
            addLimit(keyword, from: origin, in: schema)
        }
    }

    private mutating func addLimit(_ keyword: Keyword, from origin: Schema.ID, in schema: Schema) {
        func leaveOut(_ name: String, for types: Types) { unmasked.append((types, "\(name) is not masked", origin)) }
        switch keyword {
        case .minimum(let limit, let isExclusive):
            minimum = max(minimum ?? .min, isExclusive ? limit.gridPoints.below + 1 : limit.gridPoints.above)
        case .maximum(let limit, let isExclusive):
            maximum = min(maximum ?? .max, isExclusive ? limit.gridPoints.above - 1 : limit.gridPoints.below)
        case .multipleOf(let step): steps.append(step.gridStep)
        case .minLength(let limit): lengths.min = max(lengths.min, limit)
        case .maxLength(let limit): lengths.max = min(lengths.max, limit)
        case .pattern, .format: texts.append((keyword, false, origin))
        case .items(let prefix, let rest): items.append((prefix, rest))
        case .minItems(let limit): itemCounts.min = max(itemCounts.min, limit)
        case .maxItems(let limit): itemCounts.max = min(itemCounts.max, limit)
        case .properties(let keyword): properties.append(keyword)
        case .required(let names): required += names
        case .minProperties(let limit): memberCounts.min = max(memberCounts.min, limit)
        case .maxProperties(let limit): memberCounts.max = min(memberCounts.max, limit)
        case .propertyNames(let id): propertyNames.append(id)
        case .uniqueItems:
            hasUniqueItems = true
            leaveOut("uniqueItems", for: .array)
        case .contains(_, let min, let max):
            itemCounts.min = Swift.max(itemCounts.min, min)
            if min > 0 || max != nil { leaveOut("contains", for: .array) }
        case .unevaluatedItems(let id) where !schema.nodes[id].keywords.isEmpty:
            leaveOut("unevaluatedItems", for: .array)
        case .unevaluatedProperties(let id) where !schema.nodes[id].keywords.isEmpty:
            leaveOut("unevaluatedProperties", for: .object)
        case .dynamicReference: leaveOut("$dynamicRef", for: .all)
        default: break
        }
    }
}
