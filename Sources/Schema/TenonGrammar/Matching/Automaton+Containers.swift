/// Arrays and objects.
extension Automaton {
    mutating func read(_ symbol: Symbol, in array: Unowned<ArrayRule>, _ place: Frame.Container, parent: State) {
        let rule = array.object
        let count = place.progress
        let limit = isDeep(parent) ? rule.counts.min : rule.counts.max
        let canContinue = count < limit && program.sites[place.site].table.hasValues(rule.item(at: count))
        let allowed = (canContinue: canContinue, canClose: count >= rule.counts.min)
        switch punctuation(symbol, at: place, closer: Symbol("]"), allowed: allowed) {
        case .moves(let next):
            add(.array(array, next), parent: parent)
        case .closes:
            resume(parent)
        case .beginsElement:
            var next = place.moved(to: .afterElement, gap: program.sites[place.site].syntax.padding)
            next.progress = rule.counts.next(after: count, threshold: rule.prefix.count)
            begin(rule.item(at: count), with: symbol, site: place.site, then: .array(array, next), parent: parent)
        case nil:
            break
        }
    }

    mutating func read(_ symbol: Symbol, in object: Unowned<ObjectRule>, _ place: Frame.Container, parent: State) {
        let allowed = (canContinue: prospects[place.progress].canContinue, canClose: prospects[place.progress].canClose)
        switch punctuation(symbol, at: place, closer: Symbol("}"), allowed: allowed) {
        case .moves(let next):
            add(.object(object, next), parent: parent)
        case .closes:
            resume(parent)
        case .beginsElement where place.phase == .afterColon:
            let next = place.moved(to: .afterElement, gap: program.sites[place.site].syntax.padding)
            begin(place.value, with: symbol, site: place.site, then: .object(object, next), parent: parent)
        case .beginsElement:
            beginKey(Frame.Key(rule: object, site: place.site, progress: place.progress), with: symbol, parent: parent)
        case nil:
            break
        }
    }

    private enum Punctuation {
        case moves(to: Frame.Container)
        case closes
        case beginsElement
    }

    private func punctuation(
        _ symbol: Symbol, at place: Frame.Container, closer: Symbol, allowed: (canContinue: Bool, canClose: Bool)
    ) -> Punctuation? {
        let syntax = program.sites[place.site].syntax
        if case .byte(let byte) = symbol, let gap = place.gap.after(byte) {
            guard place.phase == .afterElement else { return .moves(to: place.moved(to: place.phase, gap: gap)) }
            return allowed.canClose ? .moves(to: place.moved(to: .closing, gap: gap)) : nil
        }
        guard place.gap.canEnd else { return nil }
        return switch (place.phase, symbol) {
        case (.opened, closer), (.afterElement, closer), (.closing, closer): allowed.canClose ? .closes : nil
        case (.afterElement, Symbol(",")) where allowed.canContinue:
            .moves(to: place.moved(to: .afterComma, gap: syntax.afterComma))
        case (.afterKey, Symbol(":")): .moves(to: place.moved(to: .afterColon, gap: syntax.afterColon))
        case (.opened, _): allowed.canContinue ? .beginsElement : nil
        case (.afterComma, _), (.afterColon, _): .beginsElement
        default: nil
        }
    }

    mutating func number(of membership: Membership, site: Int) -> Int {
        let number = memberships.number(of: membership)
        if number == prospects.count { prospects.append(membership.prospects(in: program.sites[site].table)) }
        return number
    }

    private mutating func beginKey(_ key: Frame.Key, with symbol: Symbol, parent: State) {
        let syntax = program.sites[key.site].syntax
        let table = program.sites[key.site].table
        let isBare = syntax.quoting != .json
        if isBare, case .byte(let byte) = symbol {
            read(byte, in: key, parent: parent)
            if symbol == Symbol(":"), let member = member(named: key),
                case .object(let rule, let place) = frame(after: key, member: member)
            {
                // The empty name has no byte of its own.
                read(symbol, in: rule, place, parent: parent)
            }
        } else if !isBare, symbol == syntax.quote, !prospects[key.progress].members.isEmpty {
            add(.key(key), parent: parent)
        }
        guard prospects[key.progress].allowsOthers else { return }
        for other in key.rule.object.others where table.hasValues(other.value) {
            if symbol == syntax.quote {
                let next = suspend(frame(after: key, member: nil, value: other.value), parent: parent)
                enter(Frame.Text(rule: Unowned(other.key), quoting: syntax.quoting), parent: next)
            } else if isBare, other.key.allowsAnyBeginning, case .byte(let byte) = symbol {
                let next = suspend(frame(after: key, member: nil, value: other.value), parent: parent)
                read(byte, in: Frame.Text(rule: Unowned(other.key), quoting: .word), parent: next)
            }
        }
    }

    mutating func read(_ byte: UInt8, in key: Frame.Key, parent: State) {
        let quoting = program.sites[key.site].syntax.quoting
        if quoting == .json, key.spelling == .whole, byte == UInt8(ascii: "\"") { return end(key, parent: parent) }
        var next = key
        switch key.spelling.step(byte, quoting: quoting, escapesAnything: false) {
        case .partial(let spelling):
            guard spelling.canBecome(escapesAnything: false, where: { child(of: key, in: $0) != nil }) else { return }
            next.spelling = spelling
        case .character(let scalar):
            guard let child = child(of: key, in: scalar...scalar) else { return }
            next.node = child
            next.spelling = .whole
            if quoting != .json { end(next, parent: parent) }
        case nil:
            return
        }
        add(.key(next), parent: parent)
    }

    /// A way on in the tree of names that leads to a property that may still come.
    private func child(of key: Frame.Key, in scalars: ClosedRange<UInt32>) -> Int? {
        key.rule.object.names.children(of: key.node, in: scalars).first {
            prospects[key.progress].members.containsAny(in: key.rule.object.names.nodes[$0].words)
        }
    }

    /// The property that may come and that `key` spells in full.
    private func member(named key: Frame.Key) -> Int? {
        guard key.spelling == .whole else { return nil }
        return key.rule.object.names.nodes[key.node].ownWords.first { prospects[key.progress].members.contains($0) }
    }

    private mutating func end(_ key: Frame.Key, parent: State) {
        guard let member = member(named: key) else { return }
        add(frame(after: key, member: member), parent: parent)
    }

    private mutating func frame(after key: Frame.Key, member: Int) -> Frame {
        frame(after: key, member: member, value: key.rule.object.members[member].value)
    }

    private mutating func frame(after key: Frame.Key, member: Int?, value: Shape.ID) -> Frame {
        let progress = number(of: memberships[key.progress].adding(member), site: key.site)
        return .object(
            key.rule, .init(site: key.site, progress: progress, value: value, phase: .afterKey, gap: .closed))
    }
}
