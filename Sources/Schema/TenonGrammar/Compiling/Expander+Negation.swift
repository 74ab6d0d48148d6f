import TenonJSON
import TenonSchema

extension Expander {
    /// The ways in which a value that meets `context` can fail a subschema: by failing any one of its keywords.
    func waysToFail(_ id: Schema.ID, within context: Conjunction) -> [[Condition]] {
        schema.nodes[id].keywords.flatMap { waysToFail($0, within: context) }
    }

    private func waysToFail(_ keyword: Keyword, within context: Conjunction) -> [[Condition]] {
        func only(_ types: Types, _ opposite: Keyword) -> [[Condition]] { [[.type(types), .keyword(opposite)]] }
        return switch keyword {
        case .never: [[]]
        case .order, .unknownFormat: []
        case .type(let types): [[.type(Types.all.subtracting(types))]]
        case .values(let values, _): [[.noneOf(values)]]

        case .minimum(let limit, let isExclusive): only(.number, .maximum(limit, isExclusive: !isExclusive))
        case .maximum(let limit, let isExclusive): only(.number, .minimum(limit, isExclusive: !isExclusive))
        case .multipleOf(let step): [[.type(.number), .notMultiple(of: step)]]

        case .minLength(let limit): only(.string, .maxLength(limit - 1))
        case .maxLength(let limit): only(.string, .minLength(limit + 1))
        case .pattern, .format: [[.type(.string), .notText(keyword)]]

        case .minItems(let limit): only(.array, .maxItems(limit - 1))
        case .maxItems(let limit): only(.array, .minItems(limit + 1))
        case .items(let prefix, let rest): waysToFail(prefix: prefix, rest: rest, within: context)
        case .uniqueItems, .contains, .unevaluatedItems: [[.type(.array), Self.unmasked]]

        case .minProperties(let limit): only(.object, .maxProperties(limit - 1))
        case .maxProperties(let limit): only(.object, .minProperties(limit + 1))
        case .required(let names): names.map { [.type(.object), .absent($0)] }
        case .properties(let properties): waysToFail(properties, within: context)
        case .dependentRequired(let trigger, let names): names.map { Self.has(trigger) + [.absent($0)] }
        case .dependentSchema(let trigger, let id): [Self.has(trigger) + [.fails(id)]]
        case .propertyNames, .unevaluatedProperties: [[.type(.object), Self.unmasked]]

        case .reference(let id): [[.fails(id)]]
        case .dynamicReference: [[Self.unmasked]]
        case .not(let id): [[.holds(id)]]
        case .allOf(let ids): ids.map { [.fails($0)] }
        case .anyOf(let ids): [ids.map(Condition.fails)]
        case .oneOf(let ids): [ids.map(Condition.fails)] + Self.waysToHoldTwo(of: ids)
        case .conditional(let test, let then, let otherwise):
            [then.map { [.holds(test), .fails($0)] }, otherwise.map { [.fails(test), .fails($0)] }].compactMap(\.self)
        }
    }

    private static var unmasked: Condition { .unmasked("that a value fails this subschema is not masked") }

    private static func has(_ name: String) -> [Condition] { [.type(.object), .keyword(.required([name]))] }

    private static func waysToHoldTwo(of ids: [Schema.ID]) -> [[Condition]] {
        guard ids.count <= 16 else { return [[unmasked]] }
        return ids.indices.flatMap { second in ids[..<second].map { [.holds($0), .holds(ids[second])] } }
    }

    private func waysToFail(prefix: [Schema.ID], rest: Schema.ID?, within context: Conjunction) -> [[Condition]] {
        let tupleLength = max(prefix.count, context.tupleLength)
        var ways: [[Condition]] = (0..<tupleLength).compactMap { index in
            (index < prefix.count ? prefix[index] : rest).map {
                [.type(.array), .keyword(.minItems(index + 1)), .item(index, .fails($0))]
            }
        }
        let later = context.claims(onItem: tupleLength)
        if let rest, !areImpossible(later + [.fails(rest)]) {
            let way: [Condition] = [.type(.array), .keyword(.minItems(tupleLength + 1))]
            ways.append(areImpossible(later + [.holds(rest)]) ? way : way + [Self.unmasked])
        }
        return ways
    }

    private func waysToFail(_ properties: Keyword.Properties, within context: Conjunction) -> [[Condition]] {
        let closed: Keyword.Properties? = context.properties.first { keyword in
            keyword.patterns.isEmpty && keyword.additional.map { areImpossible([.holds($0)]) } == true
        }
        let ways: [[Condition]] = (closed ?? properties).names.flatMap { name in
            properties.schemas(for: name).map { Self.has(name) + [.member(name, .fails($0))] }
        }
        let others = properties.patterns.map(\.schema) + [properties.additional].compactMap(\.self)
        let isComplete = closed != nil || others.allSatisfy { areImpossible([.fails($0)]) }
        return isComplete ? ways : ways + [[.type(.object), Self.unmasked]]
    }
}
