/// A set of threads, known by its number in a ``StateTable``.
struct State: Hashable, Sendable {
    let number: Int

    /// No threads: the text does not fit the grammar.
    static let dead: Self = Self(number: 0)
}

/// Gives each set of threads one number.
///
/// Threads at the same frame become one thread with the union of their parents. So an ambiguous recursive schema
/// has no more threads than frames, where separate stacks would double at every level.
struct StateTable: Sendable {
    private struct Entry {
        let threads: Range<Int>
        let depth: Int
    }

    private var threads: [Thread] = []
    private var entries: [Entry] = [Entry(threads: 0..<0, depth: 0)]
    private var numbers = IntegerTable()
    private var unions = IntegerTable()

    var count: Int { entries.count }

    subscript(thread index: Int) -> Thread { threads[index] }

    /// The positions of the threads of `state`.
    func threads(of state: State) -> Range<Int> { entries[state.number].threads }

    /// How many arrays and objects are open.
    func depth(of state: State) -> Int { entries[state.number].depth }

    mutating func state(of thread: Thread) -> State {
        threads.append(thread)
        return intern(from: threads.count - 1)
    }

    /// The state of `members`, which is left empty.
    mutating func state(taking members: inout [Thread]) -> State {
        guard !members.isEmpty else { return .dead }
        if members.count > 1 { merge(&members) }
        let start = threads.count
        for member in members { threads.append(member) }
        members.removeAll(keepingCapacity: true)
        return intern(from: start)
    }

    mutating func union(_ left: State, _ right: State) -> State {
        if left == right || right == .dead { return left }
        if left == .dead { return right }
        let key = UInt64(left.number << 32 | right.number)
        if let number = unions[key] { return State(number: number) }
        var members = Array(threads[threads(of: left)]) + threads[threads(of: right)]
        let union = state(taking: &members)
        unions.insert(union.number, for: key)
        return union
    }

    private mutating func merge(_ members: inout [Thread]) {
        if members.count > 2 {
            members.sort { $0.code < $1.code }
        } else if members[0].code > members[1].code {
            members.swapAt(0, 1)
        }
        var last = 0
        for index in 1..<members.count {
            if members[index].code == members[last].code, members[index].frame == members[last].frame {
                members[last].parent = union(members[last].parent, members[index].parent)
            } else {
                last += 1
                members[last] = members[index]
            }
        }
        members.removeLast(members.count - last - 1)
    }

    /// Makes a state of the threads from `start` on, or takes them back if they already are one.
    private mutating func intern(from start: Int) -> State {
        let added = start..<threads.count
        var key: UInt64 = added.reduce(0) { $0.mixed(with: threads[$1].code).mixed(with: threads[$1].parent.number) }
        while let number = numbers[key] {
            if entries[number].threads.elementsEqual(added, by: { threads[$0] == threads[$1] }) {
                threads.removeLast(added.count)
                return State(number: number)
            }
            key &+= 1
        }
        let depth = added.reduce(0) {
            max($0, self.depth(of: threads[$1].parent) + (threads[$1].frame.isContainer ? 1 : 0))
        }
        numbers.insert(entries.count, for: key)
        entries.append(Entry(threads: added, depth: depth))
        return State(number: entries.count - 1)
    }
}
