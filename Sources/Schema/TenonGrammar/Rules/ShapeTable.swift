/// A schema's shapes, less the forms that no value can take.
final class ShapeTable: Sendable {
    /// The deepest nesting that a schema may demand.
    static let maximumDepth: Int = 128

    let shapes: [Shape]
    /// For each shape, the bytes with which its values start.
    let firstBytes: [ByteSet]
    /// For each shape, how deeply its flattest value nests, or `Int.max` if it has no value.
    private let depths: [Int]

    init(_ drafts: [Shape]) {
        var depths = [Int](repeating: .max, count: drafts.count)
        var hasChanged = true
        while hasChanged {
            hasChanged = false
            // Shapes mostly refer to later ones, so going backward settles nearly all in one pass.
            for id in [Shape.any] + drafts.indices.reversed() {
                let depth = drafts[id].forms.reduce(.max) { min($0, $1.depth(given: depths)) }
                hasChanged = hasChanged || depth < depths[id]
                depths[id] = depth
            }
        }
        self.depths = depths
        shapes = drafts.map { draft in
            var shape = draft
            shape.forms.removeAll { $0.depth(given: depths) == .max }
            return shape
        }
        firstBytes = shapes.map { ByteSet(beginning: $0.forms) }
    }

    func hasValues(_ id: Shape.ID) -> Bool { depths[id] < .max }

    /// The forms of a shape that nest least. Keeping to them brings a recursive value to an end.
    func flattestForms(of id: Shape.ID) -> [Shape.Form] {
        shapes[id].forms.filter { $0.depth(given: depths) == depths[id] }
    }
}

extension Shape.Form {
    /// The shapes of the parts that every value of this form has.
    var requiredParts: [Shape.ID] {
        switch self {
        case .array(let rule): (0..<min(rule.counts.min, rule.prefix.count + 1)).map(rule.item)
        case .object(let rule): rule.members.filter(\.isRequired).map(\.value)
        default: []
        }
    }

    fileprivate func depth(given depths: [Int]) -> Int {
        var inner = 0
        switch self {
        case .constant, .number, .text:
            return 0
        case .array:
            for part in requiredParts { inner = max(inner, depths[part]) }
        case .object(let rule):
            var missing = rule.counts.min
            for member in rule.members where member.isRequired {
                inner = max(inner, depths[member.value])
                missing -= 1
            }
            guard missing > 0 else { break }
            let optional: [Int] = rule.members.filter { !$0.isRequired }.map { depths[$0.value] }.sorted()
            let filler = missing <= optional.count ? optional[missing - 1] : .max
            inner = max(inner, rule.others.reduce(filler) { min($0, depths[$1.value]) })
        }
        return inner < ShapeTable.maximumDepth ? inner + 1 : .max
    }
}
