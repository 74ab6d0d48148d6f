extension Assignment {
    /// What a call has already given in this turn, since a different call last changed something.
    func earlierResults(of call: Call) -> [Dialogue.Exchange] {
        let exchanges = dialogue.current.exchanges
        let lastChange = exchanges.lastIndex { !$0.isFailure && $0.call != call && changesState($0.call) }
        return exchanges[(lastChange ?? 0)...].filter { $0.call == call }
    }

    /// Whether a call that the model insists on may give something new, as a die does. It gets one more chance to.
    func mayDiffer(_ call: Call) -> Bool {
        let earlier = earlierResults(of: call)
        return !changesState(call) && !earlier.contains(where: \.isFailure)
            && Set(earlier.map(\.output)).count == earlier.count
    }

    /// This turn's calls of tools that change things, whether they worked or not.
    var changes: [Dialogue.Exchange] { dialogue.current.exchanges.filter { changesState($0.call) } }

    func changesState(_ call: Call) -> Bool { tools.contains { $0.name == call.name && $0.changesState } }
}
