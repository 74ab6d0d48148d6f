/// The syntax around values.
extension Automaton {
    /// Adds the threads that wait for the beginning of a node.
    mutating func enter(_ node: Int, parent: State) {
        switch program.nodes[node] {
        case .literal(let literal): add(.literal(Unowned(literal), offset: 0), parent: parent)
        case .token(let token): add(.token(token), parent: parent)
        case .choice(let options): for option in options { enter(option, parent: parent) }
        case .text(let rule): enter(Frame.Text(rule: Unowned(rule), quoting: .raw), parent: parent)
        case .whitespace: enter(Gap.any, parent: parent)
        case .value: add(.value(node: node), parent: parent)
        case .sequence, .list: proceed(in: node, progress: 0, isAfterSeparator: true, parent: parent)
        case .permutation(let parts, _):
            if !parts.contains(where: \.isRequired) { resume(parent) }
            let none = permutations.number(of: BitSet(count: parts.count))
            proceed(in: node, progress: none, isAfterSeparator: true, parent: parent)
        }
    }

    mutating func enter(_ gap: Gap, parent: State) {
        if gap != .closed { add(.gap(gap), parent: parent) }
        resume(parent)
    }

    /// Adds the threads that follow a finished part.
    mutating func resume(_ parent: State) {
        for index in states.threads(of: parent) {
            let thread = states[thread: index]
            guard case .node(let node, let progress, let isAfterSeparator) = thread.frame else {
                pending.append(thread)
                continue
            }
            if isAfterSeparator {
                guard !resumed.contains(thread) else { continue }
                resumed.append(thread)
            }
            proceed(in: node, progress: progress, isAfterSeparator: isAfterSeparator, parent: thread.parent)
        }
    }

    private mutating func proceed(in node: Int, progress: Int, isAfterSeparator: Bool, parent: State) {
        func enter(_ part: Int, then progress: Int, isSeparator: Bool = false) {
            self.enter(
                part, parent: suspend(.node(node, progress: progress, isAfterSeparator: isSeparator), parent: parent))
        }
        switch program.nodes[node] {
        case .sequence(let parts):
            if progress < parts.count { enter(parts[progress], then: progress + 1) } else { resume(parent) }
        case .list(let item, _, let counts) where isAfterSeparator:
            enter(item, then: counts.next(after: progress))
        case .list(_, let separator, let counts):
            resume(parent)
            if progress < counts.max { enter(separator, then: progress, isSeparator: true) }
        case .permutation(let parts, let separator):
            let seen = permutations[progress]
            let unseen: [Int] = parts.indices.filter { !seen.contains($0) }
            guard isAfterSeparator else {
                if !unseen.contains(where: { parts[$0].isRequired }) { resume(parent) }
                if !unseen.isEmpty { enter(separator, then: progress, isSeparator: true) }
                return
            }
            for part in unseen {
                var next = seen
                next.insert(part)
                enter(parts[part].node, then: permutations.number(of: next))
            }
        default:
            break
        }
    }
}
