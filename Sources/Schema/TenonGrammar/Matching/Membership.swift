/// The properties that an object has so far.
struct Membership: Hashable, Sendable {
    let rule: Unowned<ObjectRule>
    /// Whether the object is nested so deeply that it takes no more properties than it must.
    let isMinimal: Bool
    private var seen: BitSet
    private var count: Int = 0

    init(_ rule: ObjectRule, isMinimal: Bool) {
        self.rule = Unowned(rule)
        self.isMinimal = isMinimal
        seen = BitSet(count: rule.members.count)
    }

    /// With one more property: the declared one at `member`, or else an undeclared one.
    func adding(_ member: Int?) -> Self {
        var next = self
        if let member { next.seen.insert(member) }
        next.count = rule.object.counts.next(after: count)
        return next
    }

    /// What may come next, such that the object can still be completed.
    struct Prospects: Sendable {
        var members: BitSet
        var allowsOthers: Bool
        let canClose: Bool

        var canContinue: Bool { allowsOthers || !members.isEmpty }
    }

    func prospects(in table: ShapeTable) -> Prospects {
        let rule = rule.object
        let start = rule.isOrdered ? rule.order.lastIndex(where: seen.contains).map { $0 + 1 } ?? 0 : 0
        let unseen: [Int] = rule.order[start...].filter {
            !seen.contains($0) && table.hasValues(rule.members[$0].value)
        }
        let missing = unseen.count { rule.members[$0].isRequired }
        let hasOthers = rule.others.contains { table.hasValues($0.value) }
        let hasRoom = count + missing < (isMinimal ? rule.counts.min : rule.counts.max)

        var prospects = Prospects(
            members: BitSet(count: rule.members.count),
            allowsOthers: hasOthers && hasRoom && (!rule.isOrdered || missing == 0),
            canClose: missing == 0 && count >= rule.counts.min)
        for (skipped, member) in unseen.enumerated() {
            if rule.isOrdered, !hasOthers, count + unseen.count - skipped < rule.counts.min { break }
            if hasRoom || rule.members[member].isRequired { prospects.members.insert(member) }
            if rule.isOrdered, rule.members[member].isRequired { break }
        }
        return prospects
    }
}
