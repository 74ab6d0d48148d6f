/// What one rendering has left of its limits. Anything that can multiply its input pays before it allocates.
final class Budget {
    /// What an element of a list costs, in characters.
    static let elementCost = 8

    private let limits: Template.Limits
    private let deadline: ContinuousClock.Instant
    private var allocation: Int
    private var depth = 0

    init(_ limits: Template.Limits) {
        self.limits = limits
        deadline = .now + limits.time
        allocation = limits.allocation
    }

    func allocate(_ count: Int, times: Int = 1) throws(TemplateError) {
        let (size, overflowed) = count.multipliedReportingOverflow(by: times)
        guard !overflowed, size <= allocation else {
            throw TemplateError("it builds more than \(limits.allocation) characters of text")
        }
        guard .now < deadline else { throw TemplateError("it runs for more than \(limits.time)") }
        allocation -= size
    }

    /// Pays for `value` as if nothing in it were shared, which bounds the cost of printing or comparing it later.
    func allocate(_ value: Value) throws(TemplateError) {
        try enter()
        defer { leave() }
        try allocate(Self.elementCost + (value.asText?.count ?? 0))
        if case .list(let items) = value {
            for item in items { try allocate(item) }
        } else if case .mapping(let members) = value {
            for (key, item) in members {
                try allocate(key)
                try allocate(item)
            }
        }
    }

    func enter() throws(TemplateError) {
        guard depth < limits.depth else { throw TemplateError("it nests more than \(limits.depth) deep") }
        try allocate(0)
        depth += 1
    }

    func leave() { depth -= 1 }
}
