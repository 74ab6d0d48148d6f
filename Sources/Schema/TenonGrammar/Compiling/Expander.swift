import TenonJSON
import TenonSchema

/// Splits a conjunction at its choices, into alternatives that have none.
final class Expander {
    /// How far into a value to look for proof that conditions conflict.
    private static let lookahead: Int = 6
    /// The most branches of a `oneOf` that are set against each other.
    private static let maximumRivals: Int = 64

    let schema: Schema
    private let maximumAlternatives: Int
    /// The splits that may still be made. It keeps the time linear in the schema, whose choices can multiply.
    private var budget: Int
    private var depth: Int = 0
    private var emptiness: [[Claim]: Bool] = [:]

    init(_ schema: Schema) {
        self.schema = schema
        maximumAlternatives = 256 + schema.nodes.count
        budget = 50_000 + 20 * schema.nodes.count
    }

    func alternatives(of start: Conjunction) -> [Conjunction] {
        var open = [start]
        var done = [Conjunction]()
        while var next = open.popLast() {
            guard !next.possibleTypes.isEmpty else { continue }
            let options: [[Condition]]
            let origin: Schema.ID
            let isFailure = next.choices.isEmpty
            if next.values != nil {
                // Listed values are put to the validator, which settles everything else.
                next.isPlain = next.isPlain && next.choices.isEmpty
                done.append(next)
                continue
            } else if let choice = next.choices.popLast() {
                options = self.options(of: choice.keyword, within: next)
                origin = choice.origin
            } else if let id = next.failures.popLast() {
                options = conflicts(next, with: id) ? [[]] : waysToFail(id, within: next)
                origin = id
            } else {
                done.append(next)
                continue
            }
            let fits = budget > 0 && open.count + done.count + options.count <= maximumAlternatives
            budget -= options.count
            for option in fits || options.count < 2 ? options.reversed() : [[.unmasked(Self.tooMany)]] {
                var alternative = next
                for condition in option { alternative.add(condition, from: origin, in: schema) }
                if !isFailure || !hasImpossiblePart(alternative) { open.append(alternative) }
            }
        }
        return done
    }

    private static let tooMany: String = "its alternatives combine in too many ways to be masked"

    private func options(of keyword: Keyword, within context: Conjunction) -> [[Condition]] {
        switch keyword {
        case .anyOf(let ids):
            return ids.map { [.holds($0)] }
        case .oneOf(let ids):
            if areTagged(ids, within: context) { return ids.map { [.holds($0)] } }
            guard ids.count <= Self.maximumRivals else {
                return ids.map { [.holds($0), .unmasked("oneOf is masked as anyOf")] }
            }
            return ids.indices.map { chosen in ids.indices.map { $0 == chosen ? .holds(ids[$0]) : .fails(ids[$0]) } }
        case .conditional(let test, let then, let otherwise):
            return [
                [.holds(test)] + (then.map { [.holds($0)] } ?? []),
                [.fails(test)] + (otherwise.map { [.holds($0)] } ?? []),
            ]
        case .dependentRequired(let trigger, let names):
            return [[.absent(trigger)], [.type(.object), .keyword(.required([trigger] + names))]]
        case .dependentSchema(let trigger, let id):
            return [[.absent(trigger)], [.type(.object), .keyword(.required([trigger])), .holds(id)]]
        default:
            return [[]]
        }
    }

    /// Whether the branches differ in their listed values, or in those of a required property. This common case
    /// needs no comparison of each branch with every other.
    private func areTagged(_ ids: [Schema.ID], within context: Conjunction) -> Bool {
        let branches = ids.map { id in
            var branch = context
            branch.add(.holds(id), from: id, in: schema)
            return branch
        }
        func differ(in tags: (Conjunction) -> [JSON]?) -> Bool {
            var seen: Set<JSON> = []
            return branches.allSatisfy { tags($0)?.allSatisfy { seen.insert($0).inserted } ?? false }
        }
        return differ(in: \.values)
            || (branches.first?.required ?? []).contains { name in
                differ { branch in
                    guard branch.types == .object, branch.isRequired(name) else { return nil }
                    return branch.claims(onMember: name).flatMap { Conjunction($0, in: schema).values }
                }
            }
    }

    /// Whether it is certain that no value meets `claims`.
    func areImpossible(_ claims: [Claim]) -> Bool {
        if let known = emptiness[claims] { return known }
        if claims.contains(where: { $0 != .holds($0.id) && claims.contains(.holds($0.id)) }) { return true }
        emptiness[claims] = false
        let result = isImpossible(Conjunction(claims, in: schema))
        emptiness[claims] = result
        return result
    }

    private func conflicts(_ context: Conjunction, with id: Schema.ID) -> Bool {
        var both = context
        both.failures = []
        both.add(.holds(id), from: id, in: schema)
        return isImpossible(both)
    }

    private func isImpossible(_ conjunction: Conjunction) -> Bool {
        if conjunction.possibleTypes.isEmpty { return true }
        guard depth < Self.lookahead, budget > 0 else { return false }
        depth = depth + 1
        budget = budget - 1
        defer { depth -= 1 }
        return hasImpossiblePart(conjunction) || alternatives(of: conjunction).allSatisfy(hasImpossiblePart)
    }

    private func hasImpossiblePart(_ conjunction: Conjunction) -> Bool {
        guard budget > 0 else { return false }
        return switch conjunction.possibleTypes {
        case .object: conjunction.required.contains { conjunction.claims(onMember: $0).map(areImpossible) ?? true }
        case .array: conjunction.itemCounts.min > 0 && areImpossible(conjunction.claims(onItem: 0))
        default: false
        }
    }
}
