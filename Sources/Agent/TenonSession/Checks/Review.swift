import TenonSDK

/// Looks at a model's calls or answer before they count. It may object, and never writes or edits a call.
protocol Check: Sendable {
    nonisolated(nonsending) func objection(to proposal: Proposal) async throws -> Objection?
}

/// Puts each reply of a turn through the checks, and remembers what they have objected to.
struct Review {
    /// An answer that leaves a change undone is sent back for that first, while the tools for it are still on offer.
    private static let checks: [any Check] = [RepeatCheck(), UnaskedChangeCheck(), OwedChangeCheck(), FigureCheck()]

    private var subjects: Set<String> = []
    /// The tools that may no longer be called, each with the reason.
    private(set) var withheld: [String: String] = [:]

    /// The first new objection. Past the guards' limit there is none, though tools are still withheld.
    nonisolated(nonsending) mutating func objection(to proposal: Proposal) async throws -> Objection? {
        for check in Self.checks {
            guard let objection = try await check.objection(to: proposal), !subjects.contains(objection.subject) else {
                continue
            }
            for name in objection.withheldTools { withheld[name] = objection.message }
            guard subjects.count < proposal.guards.maximumObjections else { continue }
            subjects.insert(objection.subject)
            return objection
        }
        return nil
    }

    /// Refuses the calls of withheld tools, which get this far once no more objections may be raised.
    func refusingWithheld(_ calls: [CheckedCall]) -> [CheckedCall] {
        calls.map { checked in
            var checked = checked
            checked.refusal = withheld[checked.call.toolName] ?? checked.refusal
            return checked
        }
    }
}
