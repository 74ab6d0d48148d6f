/// The beginnings of values, and the values that hold no others.
extension Automaton {
    mutating func begin(_ node: Int, with symbol: Symbol, parent: State) {
        guard case .value(let forms, let site) = program.nodes[node] else { return }
        for form in forms { begin(form, with: symbol, site: site, parent: parent) }
    }

    /// Begins an item or the value of a property, after which its container goes on at `frame`.
    mutating func begin(_ shape: Shape.ID, with symbol: Symbol, site: Int, then frame: Frame, parent: State) {
        let table = program.sites[site].table
        let container = suspend(frame, parent: parent)
        for form in isDeep(container) ? table.flattestForms(of: shape) : table.shapes[shape].forms {
            begin(form, with: symbol, site: site, parent: container)
        }
    }

    func isDeep(_ state: State) -> Bool { states.depth(of: state) >= Self.freeDepth }

    private mutating func begin(_ form: Shape.Form, with symbol: Symbol, site: Int, parent: State) {
        let syntax = program.sites[site].syntax
        switch (form, symbol) {
        case (.constant(_, let literal), .byte(let byte)):
            read(byte, in: Unowned(literal), at: 0, parent: parent)
        case (.number(let rule), .byte(let byte)):
            read(byte, in: Unowned(rule), after: Numeral(), parent: parent)
        case (.text(let rule), syntax.quote):
            let text = Frame.Text(rule: Unowned(rule), quoting: syntax.quoting, avoidsEscapes: syntax == .spacedJSON)
            enter(text, parent: parent)
        case (.array(let rule), Symbol("[")):
            add(
                .array(Unowned(rule), .init(site: site, progress: 0, phase: .opened, gap: syntax.padding)),
                parent: parent)
        case (.object(let rule), Symbol("{")):
            let progress = number(of: Membership(rule, isMinimal: isDeep(parent)), site: site)
            add(
                .object(Unowned(rule), .init(site: site, progress: progress, phase: .opened, gap: syntax.padding)),
                parent: parent)
        default:
            break
        }
    }

    mutating func read(_ byte: UInt8, in literal: Unowned<Literal>, at offset: Int, parent: State) {
        guard literal.object.bytes[offset] == byte else { return }
        if offset + 1 == literal.object.bytes.count {
            resume(parent)
        } else {
            add(.literal(literal, offset: offset + 1), parent: parent)
        }
    }

    mutating func read(_ byte: UInt8, in rule: Unowned<NumberRule>, after numeral: Numeral, parent: State) {
        guard let next = numeral.appending(byte, in: rule.object) else { return }
        add(.number(rule, next), parent: parent)
        if next.isComplete(in: rule.object) { resume(parent) }
    }

    mutating func enter(_ text: Frame.Text, parent: State) {
        let isOpen = text.quoting == .raw || text.quoting == .word
        if isOpen, text.canEnd { resume(parent) }
        if !isOpen || text.canContinue { add(.text(text), parent: parent) }
    }

    mutating func read(_ byte: UInt8, in text: Frame.Text, parent: State) {
        if text.quoting == .json, text.spelling == .whole, byte == UInt8(ascii: "\"") {
            if text.canEnd { resume(parent) }
        } else if let next = text.appending(byte) {
            enter(next, parent: parent)
        }
    }
}

extension Frame.Text {
    var canEnd: Bool { spelling == .whole && rule.object.canEnd(at: state, count: count) }
    fileprivate var canContinue: Bool { rule.object.canRead(0...UInt32.max, from: state, count: count) }

    /// A model that writes `ü` by its number often gets the number wrong, or loses its place in the word.
    private var refusesUnicodeEscape: Bool {
        avoidsEscapes && rule.object.canRead(0x20...UInt32.max, from: state, count: count)
    }

    func appending(_ byte: UInt8) -> Self? {
        let rule = rule.object
        var next = self
        switch spelling.step(byte, quoting: quoting, escapesAnything: rule.isFreeText) {
        case .partial(.hexadecimal) where refusesUnicodeEscape:
            return nil
        case .partial(.escape(let lead)) where refusesUnicodeEscape:
            next.spelling = .escape(lead: lead)
            let isViable = Spelling.shortEscapes.contains {
                rule.canRead($0.scalar...$0.scalar, from: state, count: count)
            }
            return isViable ? next : nil
        case .partial(let spelling):
            next.spelling = spelling
            let isViable = spelling.canBecome(escapesAnything: rule.isFreeText) {
                rule.canRead($0, from: state, count: count)
            }
            return isViable ? next : nil
        case .character(let scalar):
            guard let target = rule.dfa.target(from: state, on: scalar) else { return nil }
            next.state = target
            next.count = rule.lengths.next(after: count)
            next.spelling = .whole
            return rule.canFinish(from: target, count: next.count) ? next : nil
        case nil:
            return nil
        }
    }
}
