extension Automaton {
    /// Every byte that `frame` can read, and perhaps some that it cannot.
    func firstBytes(of frame: Frame) -> ByteSet {
        switch frame {
        case .end, .node, .token:
            return ByteSet()
        case .literal(let literal, let offset):
            return ByteSet(literal.object.bytes[offset]...literal.object.bytes[offset])
        case .gap(let gap):
            return gap.bytes
        case .value(let node):
            guard case .value(let forms, _) = program.nodes[node] else { return ByteSet() }
            return ByteSet(beginning: forms)
        case .number:
            return Numeral.bytes
        case .text(let text):
            guard text.spelling == .whole else { return text.spelling.nextBytes }
            var bytes: ByteSet = .quoteOrBackslash
            for edge in text.rule.object.dfa.edges(from: text.state) {
                bytes.insertFirstBytes(from: edge.low, to: edge.high)
            }
            return bytes
        case .key(let key):
            guard key.spelling == .whole else { return key.spelling.nextBytes }
            var bytes: ByteSet = .quoteOrBackslash
            for child in key.rule.object.names.nodes[key.node].children {
                let label = key.rule.object.names.nodes[child].label
                bytes.insertFirstBytes(from: label, to: label)
            }
            return bytes
        case .array(let rule, let place):
            return firstBytes(at: place) { firstBytes(of: rule.object.item(at: place.progress), site: place.site) }
        case .object(_, let place):
            return firstBytes(at: place) {
                if place.phase == .afterColon { return firstBytes(of: place.value, site: place.site) }
                return program.sites[place.site].syntax.quoting == .json ? .quoteOrBackslash : ByteSet(0...255)
            }
        }
    }

    private func firstBytes(at place: Frame.Container, ofElement: () -> ByteSet) -> ByteSet {
        let others: ByteSet =
            switch place.phase {
            case .opened: .closers | ofElement()
            case .afterComma, .afterColon: ofElement()
            case .afterKey, .afterElement: .separators | .closers
            case .closing: .closers
            }
        return place.gap.bytes | others
    }

    private func firstBytes(of shape: Shape.ID, site: Int) -> ByteSet { program.sites[site].table.firstBytes[shape] }
}

extension ByteSet {
    fileprivate static let quoteOrBackslash: Self = #""\"#
    fileprivate static let closers: Self = "]}"
    fileprivate static let separators: Self = ",:"

    /// The bytes with which values of these forms start.
    init(beginning forms: [Shape.Form]) {
        self.init()
        for form in forms {
            switch form {
            case .constant(_, let literal): insert(literal.bytes[0])
            case .number: self |= Numeral.firstBytes
            case .text: insert(UInt8(ascii: "\""))
            case .array: insert(UInt8(ascii: "["))
            case .object: insert(UInt8(ascii: "{"))
            }
        }
    }
}
