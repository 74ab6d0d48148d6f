/// Why a turn ended.
public struct StopReason: RawRepresentable, Hashable, Sendable {
    /// The reason as `tenon run --json` prints it.
    public let rawValue: String

    /// Creates a reason from its printed form.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The model finished its answer.
    public static let answered: Self = Self(rawValue: "answered")
    /// The token limit, or the end of the context, cut the output off.
    public static let length: Self = Self(rawValue: "length")
    /// The model wanted more than ``LoopGuards/maximumRounds``.
    public static let rounds: Self = Self(rawValue: "rounds")
    /// The model reached ``LoopGuards/maximumRepeats``.
    public static let repeatedCall: Self = Self(rawValue: "repeated_call")
    /// The model reached ``LoopGuards/maximumConsecutiveFailures``.
    public static let consecutiveFailures: Self = Self(rawValue: "consecutive_failures")
    /// The model spent the ``LoopGuards/tokenBudget``.
    public static let tokenBudget: Self = Self(rawValue: "token_budget")
    /// The ``LoopGuards/deadline`` passed.
    public static let deadline: Self = Self(rawValue: "deadline")
}
