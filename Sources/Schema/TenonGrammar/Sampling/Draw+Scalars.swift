import TenonSchema
import TenonSupport

extension Draw {
    private typealias Units = NumberRule.Units

    private static let words: [String] = ["harbour", "tide", "north wind", "Oban", "notes.txt", "42", "blue", "a list"]
    private static let awkwardTexts: [String] = [
        "", " ", "\"\\", "line\nbreak\r\n", "\t", "a\u{0}b", "%s%d%n", "🌊", "e\u{301}", "\u{202E}שלום", "日本語", "-1",
        "null", "it's", "{{a}} <b>&", "\u{FEFF}", "\u{10FFFF}",
    ]
    private static let awkwardWholes: [Units] = [
        0, 1, -1, 255, 256, 65_536, Units(Int32.max), Units(Int32.min), 1 << 31, 1 << 32, 1 << 53 + 1, Units(Int64.max),
        Units(Int64.min),
    ]
    /// An open range is taken to end with the integers that most languages have.
    private static let usual: ClosedRange<Units> = Units(Int64.min) * NumberRule.one...Units(Int64.max) * NumberRule.one

    mutating func number(in rule: NumberRule) -> NumberRule.Units? {
        guard let low = rule.ranges.first?.lowerBound, let high = rule.ranges.last?.upperBound else { return nil }
        let wanted: Units
        switch style {
        case .smallest: wanted = low == NumberRule.grid.lowerBound ? Self.usual.lowerBound : low
        case .largest: wanted = high == NumberRule.grid.upperBound ? Self.usual.upperBound : high
        case .awkward:
            let nudge: Units = [0, 0, 0, 1, -1, NumberRule.one / 10].randomElement(using: &random) ?? 0
            wanted =
                (Self.awkwardWholes.randomElement(using: &random) ?? 0) * NumberRule.one + (rule.isInteger ? 0 : nudge)
        case .typical:
            let range = rule.ranges.randomElement(using: &random) ?? low...high
            let width = 20 * NumberRule.one
            let grain = NumberRule.one / 4
            let start = max(range.lowerBound, min(0, range.upperBound - width))
            wanted = Units.random(in: start...min(start + width, range.upperBound), using: &random) / grain * grain
        }
        let point = min(max(wanted, low), high)
        let above = rule.first(in: point...high)
        let below = rule.mirrored.first(in: -point ... -low).map(-)
        return style == .largest ? below ?? above : above ?? below
    }

    /// Follows the rule's automaton, keeping to a model text wherever the rule lets it.
    mutating func text(in rule: TextRule, style: ValueSampler.Style) -> String? {
        let phrase = (style == .awkward ? Self.awkwardTexts : Self.words).randomElement(using: &random) ?? ""
        let model: [UInt32] = (style == .typical ? rule.example ?? phrase : phrase).unicodeScalars.map(\.value)
        let wanted =
            style == .smallest || style == .largest
            ? count(within: rule.lengths, style: style, typical: 0...0, large: 10_000) : model.count
        let followsModel = rule.dfa.isTotal || style == .awkward || rule.example != nil
        var text = String.UnicodeScalarView()
        var state = 0
        var length = 0
        while let missing = rule.shortestCompletion(from: state, count: length), missing > 0 || length < wanted {
            let edges: [DFA.Edge] = rule.dfa.edges(from: state).filter { edge in
                rule.shortestCompletion(from: edge.target, count: length + 1).map { length < wanted || $0 < missing }
                    == true
            }
            let hint: UInt32? = followsModel && !model.isEmpty ? model[length % model.count] : nil
            guard let scalar = scalar(from: edges, preferring: hint),
                let next = rule.dfa.target(from: state, on: scalar.value)
            else { break }
            text.append(scalar)
            state = next
            length = length + 1
            size = size + 1
            guard size <= Self.maximumSize else { return nil }
        }
        return String(text)
    }

    private mutating func scalar(from edges: [DFA.Edge], preferring hint: UInt32?) -> Unicode.Scalar? {
        if let hint, edges.contains(where: { ($0.low...$0.high).contains(hint) }) { return Unicode.Scalar(hint) }
        let ranges = edges.map { $0.low...$0.high }
        let (familiar, valid): ([ClosedRange<UInt32>], [ClosedRange<UInt32>]) = (
            [0x30...0x39, 0x41...0x5A, 0x61...0x7A], [0...0xD7FF, 0xE000...ScalarSet.largest]
        )
        let isPlain = style != .awkward && Int.random(in: 0..<4, using: &random) > 0
        for tier in (isPlain ? [familiar] : []) + (style == .awkward ? [] : [[0x20...0x7E]]) + [valid] {
            let parts = ranges.flatMap { range in tier.filter(range.overlaps).map(range.clamped) }
            if let part = parts.randomElement(using: &random) {
                return Unicode.Scalar(UInt32.random(in: part, using: &random))
            }
        }
        return nil
    }
}

extension NumberRule {
    /// The negatives of the members.
    fileprivate var mirrored: NumberRule {
        NumberRule(
            ranges: ranges.reversed().map { -$0.upperBound ... -$0.lowerBound }, steps: [step],
            excludedSteps: excludedSteps,
            isInteger: isInteger)
    }
}
