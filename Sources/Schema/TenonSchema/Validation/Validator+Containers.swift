import TenonJSON
import TenonSupport

extension Validator {
    func apply(_ keyword: Keyword, to items: [JSON], of array: Instance, _ outcome: inout Outcome) {
        func check(item index: Int, against id: Schema.ID) -> Outcome {
            self.check(array.child(items[index], at: String(index)), against: id)
        }
        switch keyword {
        case .items(let prefix, let rest):
            for index in items.indices {
                guard let id = index < prefix.count ? prefix[index] : rest else { break }
                outcome.add(check(item: index, against: id))
                outcome.evaluated.insert(index)
            }
        case .unevaluatedItems(let id):
            for index in items.indices where outcome.evaluated.insert(index).inserted {
                outcome.add(check(item: index, against: id))
            }
        case .uniqueItems:
            var seen: Set<JSON> = []
            if let repeated = items.first(where: { !seen.insert($0).inserted }) {
                outcome.fail(array, "must not repeat an item, but repeats \(repeated.excerpt)")
            }
        case .contains(let id, let min, let max):
            let matches: [Int] = items.indices.filter { check(item: $0, against: id).isValid }
            outcome.evaluated.formUnion(matches)
            guard matches.count < min || matches.count > max ?? .max else { break }
            let (bound, limit) = matches.count < min ? ("at least", min) : ("at most", max ?? .max)
            let kind = "of the kind at #\(nodes[id].pointer)"
            outcome.fail(array, Keyword.mustHave(bound, limit, "item \(kind)", "items \(kind)", has: matches.count))
        default:
            break
        }
    }

    func apply(_ keyword: Keyword, to members: JSON.Object, of object: Instance, _ outcome: inout Outcome) {
        switch keyword {
        case .properties(let properties):
            apply(properties, to: members, of: object, &outcome)
        case .unevaluatedProperties(let id):
            for (index, member) in members.enumerated() where outcome.evaluated.insert(index).inserted {
                outcome.add(check(object.child(member.value, at: member.key), against: id))
            }
        case .required(let names):
            for name in names where members[name] == nil {
                outcome.fail(object, "lacks the required property \(JSON.string(name).excerpt)")
            }
        case .dependentRequired(let trigger, let names) where members[trigger] != nil:
            for name in names where members[name] == nil {
                outcome.fail(
                    object, "has \(JSON.string(trigger).excerpt), so it also needs \(JSON.string(name).excerpt)")
            }
        case .dependentSchema(let trigger, let id) where members[trigger] != nil:
            outcome.merge(check(object, against: id))
        case .propertyNames(let id):
            for (key, _) in members {
                var name = object.child(.string(key), at: key)
                name.isName = true
                for violation in check(name, against: id).violations {
                    outcome.fail(name, "has a name that \(violation.message)")
                }
            }
        default:
            break
        }
    }

    private func apply(
        _ properties: Keyword.Properties, to members: JSON.Object, of object: Instance, _ outcome: inout Outcome
    ) {
        for (index, (key, value)) in members.enumerated() {
            for id in properties.schemas(for: key) {
                outcome.evaluated.insert(index)
                let member = object.child(value, at: key)
                if id == properties.additional, case .never? = nodes[id].keywords.first {
                    outcome.fail(member, "is not a known property; \(properties.advice(for: key))")
                } else {
                    outcome.add(check(member, against: id))
                }
            }
        }
    }
}

extension Keyword.Properties {
    fileprivate func advice(for unknown: String) -> String {
        if let nearest = unknown.nearest(in: names.prefix(200)) { return "use \(JSON.string(nearest).excerpt) instead" }
        let known: [String] =
            (names.isEmpty ? [] : [names.map(JSON.string).excerpt])
            + patterns.map { "names that match \($0.pattern.source)" }
        return known.isEmpty ? "there are none" : "the known ones are \(known.joined(separator: " and "))"
    }
}
