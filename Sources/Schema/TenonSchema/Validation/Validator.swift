import TenonJSON

/// Checks one value against a schema. It shares no logic with the token masks, so each is a check on the other.
final class Validator {
    /// A part of the value being checked.
    struct Instance {
        let value: JSON
        let pointer: String
        /// Whether this is the name of the property at `pointer`, rather than its value.
        var isName: Bool = false

        func child(_ value: JSON, at key: String) -> Self {
            Self(value: value, pointer: JSONPointer.appending(key, to: pointer))
        }
    }

    struct Outcome {
        private(set) var violations: [Violation] = []
        /// The positions of the items or members that some keyword looked at.
        var evaluated: Set<Int> = []

        var isValid: Bool { violations.isEmpty }

        mutating func fail(_ instance: Instance, _ message: @autoclosure () -> String) {
            guard violations.count < Violation.maximumCount else { return }
            violations.append(Violation(pointer: instance.pointer, message: message()))
        }

        /// Adds the outcome of a check on a part of the value.
        mutating func add(_ other: Self) {
            for violation in other.violations
            where violations.count < Violation.maximumCount && !violations.contains(violation) {
                violations.append(violation)
            }
        }

        /// Adds the outcome of another check on the same value.
        mutating func merge(_ other: Self) {
            add(other)
            evaluated.formUnion(other.evaluated)
        }
    }

    private struct Visit: Hashable {
        let schema: Schema.ID
        let pointer: ExactText
        let isName: Bool
        let anchors: [String: Schema.ID]
    }

    /// Bounds the stack, when a recursive schema meets a deep value.
    private static let maximumDepth: Int = 1024

    let nodes: [Schema.Node]
    private var depth: Int = 0
    private var overflow: Violation?
    /// The outermost `$dynamicAnchor` of each name among the resources entered so far.
    private var anchors: [String: Schema.ID] = [:]
    /// Outcomes of references. Without them, branches that share a definition would take exponential time.
    private var visits: [Visit: Outcome] = [:]

    init(nodes: [Schema.Node]) { self.nodes = nodes }

    func violations(in value: JSON, against id: Schema.ID) -> [Violation] {
        let outcome = check(Instance(value: value, pointer: ""), against: id)
        return overflow.map { [$0] } ?? outcome.violations
    }

    func check(_ instance: Instance, against id: Schema.ID) -> Outcome {
        var outcome = Outcome()
        guard depth < Self.maximumDepth, overflow == nil else {
            overflow = overflow ?? Violation(pointer: instance.pointer, message: "is nested too deeply to be checked")
            return outcome
        }
        let outerAnchors = anchors
        if !nodes[id].dynamicAnchors.isEmpty { anchors.merge(nodes[id].dynamicAnchors) { outer, _ in outer } }
        depth += 1
        for keyword in nodes[id].keywords {
            applyCombinator(keyword, to: instance, &outcome)
            if let message = keyword.objection(to: instance.value) { outcome.fail(instance, message) }
            if let items = instance.value.array { apply(keyword, to: items, of: instance, &outcome) }
            if let members = instance.value.object { apply(keyword, to: members, of: instance, &outcome) }
        }
        depth -= 1
        anchors = outerAnchors
        return outcome
    }

    private func follow(_ id: Schema.ID, with instance: Instance) -> Outcome {
        let visit = Visit(schema: id, pointer: ExactText(instance.pointer), isName: instance.isName, anchors: anchors)
        if let outcome = visits[visit] { return outcome }
        let outcome = check(instance, against: id)
        visits[visit] = outcome
        return outcome
    }

    private func applyCombinator(_ keyword: Keyword, to instance: Instance, _ outcome: inout Outcome) {
        switch keyword {
        case .reference(let id):
            outcome.merge(follow(id, with: instance))
        case .dynamicReference(let anchor, let fallback):
            outcome.merge(follow(anchors[anchor] ?? fallback, with: instance))
        case .allOf(let ids):
            for id in ids { outcome.merge(check(instance, against: id)) }
        case .anyOf(let ids), .oneOf(let ids):
            let branches = ids.map { check(instance, against: $0) }
            let matches: [Outcome] = branches.filter(\.isValid)
            for match in matches { outcome.merge(match) }
            if matches.isEmpty { outcome.fail(instance, Self.summary(of: branches, at: instance.pointer)) }
            if matches.count > 1, case .oneOf = keyword {
                outcome.fail(instance, "must match exactly one alternative, but matches \(matches.count)")
            }
        case .not(let id):
            if check(instance, against: id).isValid {
                outcome.fail(instance, "has a form that the schema rules out at #\(nodes[id].pointer)")
            }
        case .conditional(let condition, let then, let otherwise):
            let test = check(instance, against: condition)
            if test.isValid { outcome.merge(test) }
            if let id = test.isValid ? then : otherwise { outcome.merge(check(instance, against: id)) }
        default:
            break
        }
    }

    /// Says what the nearest few alternatives lack. Those that failed deeper in the value came closer.
    private static func summary(of branches: [Outcome], at pointer: String) -> String {
        func rank(_ branch: Outcome) -> (Int, Int) {
            (branch.violations.contains { $0.pointer == pointer } ? 1 : 0, branch.violations.count)
        }
        let reasons: [String] = branches.sorted { rank($0) < rank($1) }.prefix(4).compactMap(\.violations.first)
            .map { String(($0.pointer == pointer ? "it \($0.message)" : $0.description).prefix(300)) }
        return "matches none of its \(branches.count) alternatives: " + reasons.joined(separator: "; or ")
    }
}
