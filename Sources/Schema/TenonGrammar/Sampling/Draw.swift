import TenonJSON
import TenonSupport

/// The making of one sample.
struct Draw {
    /// Past this depth or size, the rest of the value is as small as it can be.
    private static let freeDepth: Int = 6
    private static let freeSize: Int = 100_000
    /// Past this size, counted in characters and values, the sample is given up.
    static let maximumSize: Int = 4_000_000
    private static let valueSize: Int = 50

    let table: ShapeTable
    let style: ValueSampler.Style
    var random: SeededGenerator
    var size: Int = 0

    mutating func value(of shape: Shape.ID, depth: Int) -> JSON? {
        size += Self.valueSize
        guard size <= Self.maximumSize, depth < JSON.maximumDepth else { return nil }
        let isMinimal = depth >= Self.freeDepth || size > Self.freeSize
        let forms: [Shape.Form] = isMinimal ? table.flattestForms(of: shape) : table.shapes[shape].forms
        switch forms.randomElement(using: &random) {
        case .constant(let value, _): return value
        case .number(let rule): return number(in: rule).map { .number(JSON.Number(units: $0)) }
        case .text(let rule): return text(in: rule, style: isMinimal ? .smallest : style).map(JSON.string)
        case .array(let rule): return array(rule, depth: depth, isMinimal: isMinimal)
        case .object(let rule): return object(rule, depth: depth, isMinimal: isMinimal)
        case nil: return nil
        }
    }

    /// How many characters or items to aim for.
    mutating func count(within counts: Counts, style: ValueSampler.Style, typical: ClosedRange<Int>, large: Int) -> Int
    {
        let wanted: Int =
            switch style {
            case .smallest: 0
            case .typical: .random(in: typical, using: &random)
            case .awkward: .random(in: 0...typical.upperBound, using: &random)
            case .largest: counts.max <= 10 * large ? counts.max : large
            }
        return max(counts.min, min(wanted, counts.max))
    }

    private mutating func array(_ rule: ArrayRule, depth: Int, isMinimal: Bool) -> JSON? {
        let typical: ClosedRange<Int> = max(rule.prefix.count, 1)...max(rule.prefix.count, 3)
        let count = count(within: rule.counts, style: isMinimal ? .smallest : style, typical: typical, large: 30)
        var items = [JSON]()
        var seen = Set<JSON>()
        while items.count < count, table.hasValues(rule.item(at: items.count)) {
            guard size <= Self.freeSize || items.count < rule.counts.min else { break }
            guard var item = value(of: rule.item(at: items.count), depth: depth + 1) else { return nil }
            if rule.isUnique, seen.contains(item) {
                var other = Self(table: table, style: .typical, random: random, size: size)
                let tries = (0..<20).lazy.map { _ in rule.item(at: items.count) }
                for shape in tries where seen.contains(item) { item = other.value(of: shape, depth: depth + 1) ?? item }
                random = other.random
                size = other.size
                if seen.contains(item) { break }
            }
            if rule.isUnique { seen.insert(item) }
            items.append(item)
        }
        return .array(items)
    }

    private mutating func object(_ rule: ObjectRule, depth: Int, isMinimal: Bool) -> JSON? {
        let usable: [ObjectRule.Member] = rule.order.map { rule.members[$0] }.filter { table.hasValues($0.value) }
        let optional: [Int] = usable.indices.filter { !usable[$0].isRequired }.shuffled(using: &random)
        let others: [ObjectRule.Other] = rule.others.filter { table.hasValues($0.value) }
        let required = usable.count - optional.count
        let spare = optional.count + (others.isEmpty ? 0 : 2)
        let style: ValueSampler.Style = isMinimal ? .smallest : style
        let counts = Counts(
            min: max(rule.counts.min, required), max: min(rule.counts.max, max(rule.counts.min, required + spare)))
        let count = count(
            within: counts, style: style, typical: required...required + spare, large: counts.max / 10 + 1)

        var members = JSON.Object()
        let chosen = Set(optional.prefix(count - required))
        for (index, member) in usable.enumerated() where member.isRequired || chosen.contains(index) {
            guard let value = value(of: member.value, depth: depth + 1) else { return nil }
            members[member.name] = value
        }
        for _ in members.count..<count {
            guard let other = others.randomElement(using: &random),
                let key = text(in: other.key, style: style == .awkward ? style : .typical),
                let value = value(of: other.value, depth: depth + 1)
            else { return nil }
            members[key] = value
        }
        return .object(members)
    }
}
