import TenonJSON

/// Leads SmolLM2 through one round of calls. docs/accuracy.md says how the thresholds were chosen.
///
/// The model only ever learnt to write one list of calls for a question. So the calls of earlier rounds open that
/// list, and whether another is due is how likely the model is to go on with it.
struct CallPlanner {
    /// How much reason there is to make a call.
    private enum Need {
        case none
        /// Enough only for a call that has a value from a result.
        case slight
        case clear
    }

    /// Below these odds of a first call, as logarithms, there is none. Above them, no second opinion is sought.
    private static let doubtfulOdds: Range<Double> = -1.5..<2.5
    /// The same for a later round, where doubt leaves a slight need.
    private static let doubtfulLaterOdds: Range<Double> = -5.0..<0
    /// The router rules out a first call, or a later one, by giving this much of its probability to none.
    private static let chanceOfNone: (first: Double, later: Double) = (0.2, 0.7)
    /// The probability that the router must give to the tools when the conversation mentions none of them.
    private static let chanceOfUnmentionedTool: Double = 0.6
    /// With more tools than this, the router chooses among them.
    private static let mostUnroutedTools: Int = 4
    /// How many calls may be set aside, as guesses or repeats, before the search for a round's first is given up.
    private static let mostRejections: Int = 2

    private let assignment: Assignment
    private let writer: CallListWriter
    private let exchanges: [Dialogue.Exchange]
    private let hasJustFailed: Bool
    private var listed: [Call]
    private var router: ToolRouter?

    private var gate: ChangeGate { ChangeGate(assignment: assignment, generator: writer.generator) }
    private var routesTools: Bool { assignment.tools.count > Self.mostUnroutedTools && !assignment.hasShortlist }

    init(_ assignment: Assignment, writer: CallListWriter) {
        let turn = assignment.dialogue.current
        self.assignment = assignment
        self.writer = writer
        exchanges = turn.exchanges
        hasJustFailed = turn.steps.last?.exchanges.contains(where: \.isFailure) == true
        listed = exchanges.filter { !$0.isFailure }.map(\.call)
    }

    /// The calls to make now. There are none when it is time to answer.
    mutating func calls() async throws -> [Call] {
        guard var last = try await firstCall(for: need()) else { return [] }
        var calls: [Call] = [last.call]
        while last.goesOn, calls.count < Call.mostInRound {
            listed.append(last.written)
            // A guess here is mostly at another call's result, so it waits for the next round. So does a change of
            // tool, where that is the router's to choose.
            guard let next = try await writer.write(among: assignment.tools, after: listed), isNew(next),
                !calls.contains(next.call), !routesTools || next.call.name == last.call.name,
                try await gate.admits(next.call)
            else { break }
            calls.append(next.call)
            last = next
        }
        return calls
    }

    private mutating func need() async throws -> Need {
        guard assignment.mayAnswer, !hasJustFailed else { return .clear }
        let odds = try await writer.odds(ofCallAfter: listed)
        let doubtful: Range<Double> = listed.isEmpty ? Self.doubtfulOdds : Self.doubtfulLaterOdds
        if odds < doubtful.lowerBound { return .none }
        let isMentioned = !listed.isEmpty || assignment.tools.contains(where: writer.evidence.mentions)
        if odds >= doubtful.upperBound, isMentioned, !routesTools { return .clear }
        let chance = try await consultRouter().chances(of: assignment.tools)
        if chance.none < Self.chanceOfNone.first, isMentioned || chance.listed >= Self.chanceOfUnmentionedTool {
            return .clear
        }
        return listed.isEmpty || chance.none >= Self.chanceOfNone.later ? .none : .slight
    }

    private mutating func firstCall(for need: Need) async throws -> DraftCall? {
        guard need != .none else { return nil }
        // Once the tool is chosen, a fresh list is better: in an old one, the model writes as if it had no results yet.
        if routesTools { listed = [] }
        var tools = assignment.tools
        var fallback: DraftCall? = nil
        for _ in 0...Self.mostRejections where !tools.isEmpty {
            let offered: [OfferedTool] = routesTools ? try await consultRouter().tool(among: tools) : tools
            guard let draft = try await writer.write(among: offered, after: listed) else { break }
            if isNew(draft), need == .clear || usesResult(draft.call) {
                if try await gate.admits(draft.call) { return draft }
                tools.removeAll(where: \.changesState)
                continue
            }
            fallback = fallback ?? draft
            if need == .slight { break }
            // A call that has failed joins the list, so that the model writes a different one after it.
            if draft.isGuess || listed.contains(draft.written) {
                tools.removeAll { $0.name == draft.call.name }
            } else {
                listed.append(draft.written)
            }
        }
        guard !assignment.mayAnswer else { return nil }
        guard let fallback else { throw Generator.CutOff() }
        return fallback
    }

    private mutating func consultRouter() throws -> ToolRouter {
        let router = try router ?? ToolRouter(assignment, generator: writer.generator)
        self.router = router
        return router
    }

    private func isNew(_ draft: DraftCall) -> Bool {
        !draft.isGuess && assignment.earlierResults(of: draft.call).isEmpty
    }

    private func usesResult(_ call: Call) -> Bool {
        let results = Evidence(exchanges.map(\.output).joined(separator: "\n"))
        return results.contributes(to: call.arguments, beyond: Evidence(assignment.dialogue.current.prompt))
    }
}
