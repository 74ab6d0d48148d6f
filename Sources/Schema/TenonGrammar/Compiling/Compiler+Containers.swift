import TenonJSON
import TenonSchema

extension Compiler {
    /// The most groups into which `patternProperties` may divide the names.
    private static let maximumKeyGroups: Int = 64

    func arrayRule(for conjunction: Conjunction) -> ArrayRule {
        let length = conjunction.tupleLength
        return ArrayRule(
            prefix: (0..<length).map { shape(for: conjunction.claims(onItem: $0)) },
            rest: shape(for: conjunction.claims(onItem: length)), counts: conjunction.itemCounts,
            isUnique: conjunction.hasUniqueItems)
    }

    func objectRule(for conjunction: Conjunction) -> ObjectRule? {
        let required = Set(conjunction.required.lazy.map(ExactText.init))
        guard required.count <= conjunction.memberCounts.max else { return nil }
        let members: [ObjectRule.Member] = names(in: conjunction).map { name in
            let isAllowed = conjunction.propertyNames.allSatisfy { schema.accepts(.string(name), at: $0) }
            let claims: [Claim]? = isAllowed ? conjunction.claims(onMember: name) : nil
            return ObjectRule.Member(
                name: name, value: claims.map(shape) ?? Shape.none, isRequired: required.contains(ExactText(name)))
        }
        let rule = ObjectRule(members, isOrdered: conjunction.order != nil, counts: conjunction.memberCounts) { names in
            omitsOthers(conjunction, besides: members) ? [] : others(of: conjunction, besides: names)
        }
        if !rule.others.isEmpty, rule.counts.min > required.count + 1 {
            widen("minProperties counts an undeclared property each time that it is repeated")
        }
        return rule
    }

    /// Every name that `conjunction` mentions, once, in the order in which they are to be written.
    private func names(in conjunction: Conjunction) -> [String] {
        var seen: Set<ExactText> = []
        let mentioned =
            conjunction.properties.flatMap(\.names) + conjunction.required + conjunction.memberClaims.map(\.name)
            + conjunction.absent
        let names: [String] = mentioned.filter { seen.insert(ExactText($0)).inserted }
        guard let order = conjunction.order else { return names }
        return (order + names).filter { seen.remove(ExactText($0)) != nil }
    }

    private func omitsOthers(_ conjunction: Conjunction, besides members: [ObjectRule.Member]) -> Bool {
        undeclaredProperties == .omitted && !conjunction.properties.isEmpty && conjunction.propertyNames.isEmpty
            && conjunction.properties.allSatisfy { $0.additional == nil && $0.patterns.isEmpty }
            && conjunction.memberCounts.min <= members.count { $0.value != Shape.none }
    }

    private func others(of conjunction: Conjunction, besides names: Trie) -> [ObjectRule.Other] {
        let groups = keyGroups(of: conjunction).map { (keys: $0.keys, value: shape(for: $0.claims)) }
            .filter { $0.value != Shape.none }
        guard !groups.isEmpty else { return [] }
        let undeclared = Language(DFA(names).complement)
        return allowedKeys(in: conjunction).flatMap { allowed in
            groups.compactMap { group in
                let keys = undeclared.intersection(allowed).intersection(group.keys)
                if let excess = keys.excess { widen("the pattern for property names \(excess)") }
                return textRule(for: keys).map { ObjectRule.Other(key: $0, value: group.value) }
            }
        }
    }

    /// The names that `propertyNames` allows, as a union.
    private func allowedKeys(in conjunction: Conjunction) -> [Language] {
        guard !conjunction.propertyNames.isEmpty else { return [.anyText] }
        var name = Conjunction(conjunction.propertyNames.map(Claim.holds), in: schema)
        name.types.formIntersection(.string)
        return expander.alternatives(of: name).map { alternative in
            guard let listed = alternative.values else {
                for part in alternative.unmasked where part.types.contains(.string) {
                    widen(part.reason, at: part.origin)
                }
                return language(of: alternative)
            }
            let valid: [JSON] = listed.filter { key in
                conjunction.propertyNames.allSatisfy { schema.accepts(key, at: $0) }
            }
            return Language(DFA(words: valid.compactMap(\.string)))
        }
    }

    /// Divides all names by the patterns that they match, and so by what is asked of their values.
    private func keyGroups(of conjunction: Conjunction) -> [(keys: Language, claims: [Claim])] {
        var groups: [(keys: Language, claims: [Claim])] = [(.anyText, [])]
        for keyword in conjunction.properties {
            var divided = groups.map { (keys: $0.keys, claims: $0.claims, isMatched: false) }
            for (pattern, id) in keyword.patterns {
                let matching = language(of: pattern)
                let rest = language(of: pattern).complement
                divided = divided.flatMap { group in
                    [
                        (group.keys.intersection(matching), group.claims + [.holds(id)], true),
                        (group.keys.intersection(rest), group.claims, group.isMatched),
                    ].filter { !$0.0.dfa.isEmpty }
                }
                guard divided.count <= Self.maximumKeyGroups else {
                    widen("patternProperties has too many overlapping patterns to be masked")
                    return [(.anyText, [])]
                }
            }
            let additional: [Claim] = keyword.additional.map { [.holds($0)] } ?? []
            groups = divided.map { ($0.keys, $0.isMatched ? $0.claims : $0.claims + additional) }
        }
        return groups
    }
}
