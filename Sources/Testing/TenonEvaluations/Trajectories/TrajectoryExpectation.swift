import TenonSession

/// The tool calls that should lead to an answer. No call can meet two expectations.
public struct TrajectoryExpectation: Sendable {
    /// How a model's calls measure up.
    struct Assessment {
        /// The share of the expectations that were met.
        let share: Double
        /// Empty when the trajectory passes.
        let faults: [String]
    }

    private let ordered: [ToolExpectation]
    private let unordered: [ToolExpectation]
    private var disallowed: [ToolExpectation] = []
    private let allowsAdditionalToolCalls: Bool

    /// Expects some calls in order, and others at any point.
    public init(
        ordered: [ToolExpectation] = [], unordered: [ToolExpectation] = [], allowsAdditionalToolCalls: Bool = true
    ) {
        self.ordered = ordered
        self.unordered = unordered
        self.allowsAdditionalToolCalls = allowsAdditionalToolCalls
    }

    /// Also names calls that must not happen.
    public init(ordered: [ToolExpectation] = [], unordered: [ToolExpectation] = [], disallowed: [ToolExpectation]) {
        self.init(ordered: ordered, unordered: unordered)
        self.disallowed = disallowed
    }

    /// Expects one call.
    public init(expected name: String, arguments: [ArgumentMatcher] = []) {
        self.init(unordered: [ToolExpectation(name, arguments: arguments)])
    }

    func assess(_ calls: [Transcript.ToolCall]) -> Assessment {
        let wanted: [ToolExpectation.Call] = (ordered + unordered).flatMap(\.calls)
        let pairing = Pairing(
            steps: ordered.map { $0.calls.map { calls.map($0.matches) } },
            loose: unordered.flatMap(\.calls).map { calls.map($0.matches) }, callCount: calls.count)
        let missing: [String] = wanted.indices.filter { !pairing.owners.contains($0) }.map { "missing \(wanted[$0])" }
        let bans = disallowed.flatMap(\.calls)
        let broken = bans.count { calls.contains(where: $0.matches) }
        let unwanted: [String] = zip(calls, pairing.owners).compactMap { call, owner in
            if bans.contains(where: { $0.matches(call) }) { return "disallowed \(call)" }
            return owner == nil && !allowsAdditionalToolCalls ? "unexpected \(call)" : nil
        }
        let total = wanted.count + bans.count
        let share: Double = total == 0 ? (unwanted.isEmpty ? 1 : 0) : 1 - Double(missing.count + broken) / Double(total)
        return Assessment(share: share, faults: missing + unwanted)
    }
}
