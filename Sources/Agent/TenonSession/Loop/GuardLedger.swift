import TenonJSON
import TenonSDK
import TenonSupport

/// What a turn has done so far, as far as its guards care.
struct GuardLedger {
    private struct Exchange: Hashable {
        let toolName: String
        let arguments: JSON
        let output: String
    }

    /// The deadline of the turn whose hook is running, which binds any session that the hook starts.
    @TaskLocal static var outerDeadline: ContinuousClock.Instant?

    private let start: ContinuousClock.Instant = .now
    private let outerDeadline: ContinuousClock.Instant? = Self.outerDeadline
    private var occurrences: [Exchange: Int] = [:]
    /// How often the newest thing in the last round has happened, so that any new result counts as progress.
    private var repeats: Int = 0
    private var failures: Int = 0
    private var rounds: Int = 0
    private var wantedExtraRound: Bool = false
    var generatedTokens: Int = 0

    func deadline(_ guards: LoopGuards) -> ContinuousClock.Instant {
        let own = start + guards.deadline.clampedForClock
        return min(own, outerDeadline ?? own)
    }

    func hasRoundLeft(_ guards: LoopGuards) -> Bool { rounds < guards.maximumRounds }

    /// Counts a round that is about to run, or returns false if there may be no more.
    mutating func admitRound(_ guards: LoopGuards) -> Bool {
        rounds += 1
        wantedExtraRound = rounds > guards.maximumRounds
        return !wantedExtraRound
    }

    mutating func record(_ round: [(call: Transcript.ToolCall, output: Transcript.ToolOutput)]) {
        let exchanges = Set(
            round.map { Exchange(toolName: $0.toolName, arguments: $0.arguments.json, output: $1.description) })
        for exchange in exchanges { occurrences[exchange, default: 0] += 1 }
        repeats = exchanges.compactMap { occurrences[$0] }.min() ?? 0
        failures = round.allSatisfy(\.output.isFailure) ? failures + 1 : 0
    }

    mutating func recordBrokenMode() { failures += 1 }

    func trip(_ guards: LoopGuards) -> StopReason? {
        if .now >= deadline(guards) { return .deadline }
        if wantedExtraRound { return .rounds }
        if repeats >= max(guards.maximumRepeats, 2) { return .repeatedCall }
        if failures >= max(guards.maximumConsecutiveFailures, 1) { return .consecutiveFailures }
        return generatedTokens >= guards.tokenBudget ? .tokenBudget : nil
    }
}
