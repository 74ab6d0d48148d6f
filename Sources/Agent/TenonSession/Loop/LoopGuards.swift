public import FoundationEssentials

/// The limits that make every turn end, in every mode. Each counts from the start of the turn.
public struct LoopGuards: Sendable, Equatable {
    /// What happens when a guard trips.
    public struct Policy: Sendable, Equatable {
        let takesLastTurn: Bool

        /// The turn throws a ``LoopGuards/Trip``.
        public static var throwError: Self { Self(takesLastTurn: false) }
        /// The model gets one last, short request in which it can only answer. The response's `stop` names the guard.
        public static var answer: Self { Self(takesLastTurn: true) }
    }

    /// The error that names the guard that ended a turn.
    public struct Trip: LocalizedError, Equatable {
        /// Which guard tripped.
        public let reason: StopReason

        package init(reason: StopReason) { self.reason = reason }

        /// What the guard saw.
        public var errorDescription: String? {
            switch reason {
            case .length: "The output reached the token limit."
            case .rounds: "The model wanted more rounds of tool calls than are allowed."
            case .repeatedCall: "The model kept making the same calls with the same results."
            case .consecutiveFailures: "The model's calls kept failing."
            case .tokenBudget: "The turn spent its token budget."
            default: "The turn's deadline passed."
            }
        }
    }

    /// The most rounds of tool calls.
    public var maximumRounds: Int
    /// How often the same calls may give the same results, in a row or in a cycle.
    public var maximumRepeats: Int
    /// How many rounds in a row may fail entirely, or break the mode.
    public var maximumConsecutiveFailures: Int
    /// The most tokens generated over all of the turn's requests.
    public var tokenBudget: Int
    /// How long the turn may take. A tool that ignores cancellation is then abandoned.
    public var deadline: Duration
    /// The most characters of one tool output that a model is shown. The transcript keeps it whole.
    public var maximumOutputLength: Int
    /// What happens when a guard trips.
    public var policy: Policy

    /// Whether an answer with a figure that no source bears out sends the model back to its tools, once in a turn.
    ///
    /// Either way, the response's `unsupported` lists such figures.
    public var rechecksAnswers: Bool = false
    /// Whether the model is asked, in a short request of its own, if the user wants a change.
    ///
    /// A change that was not asked for is then refused, and an answer that leaves one untried is sent back once.
    public var checksChanges: Bool = false
    /// How often in a turn the checks may send a reply back to the model.
    public var maximumObjections: Int = 3

    /// Creates guards.
    public init(
        maximumRounds: Int = 8, maximumRepeats: Int = 3, maximumConsecutiveFailures: Int = 3, tokenBudget: Int = 32_768,
        deadline: Duration = .seconds(1800), maximumOutputLength: Int = 8000, policy: Policy = .throwError
    ) {
        self.maximumRounds = maximumRounds
        self.maximumRepeats = maximumRepeats
        self.maximumConsecutiveFailures = maximumConsecutiveFailures
        self.tokenBudget = tokenBudget
        self.deadline = deadline
        self.maximumOutputLength = maximumOutputLength
        self.policy = policy
    }
}

extension LoopGuards {
    /// A person waits for an agent, and is better served by a checked answer than by an error.
    package static var forAgents: Self {
        var guards = LoopGuards(policy: .answer)
        guards.rechecksAnswers = true
        guards.checksChanges = true
        return guards
    }
}
