import TenonSession

/// A way for a turn to end that no user should see, whether or not its case passes.
enum Flaw: String {
    /// A guard ended the turn.
    case loop
    /// The answer holds what should have been a call.
    case markup
    /// The model declined in a few words of English, without trying a tool.
    case refusal
    case empty
    /// The token limit cut the output off.
    case length

    init?(answer: String, stop: StopReason, madeCalls: Bool) {
        let markup =
            /<\/?tool_(call|response)|\[TOOL_CALLS\]|<function=|<\|\w+\|>|"name"\s*:.*"(arguments|parameters)"\s*:/
        let declining =
            /(?i)cannot be answered|\bI(.m| am)? (can['’]t|cannot|unable to|not able to|do(n.t| not) have (access|the ability))/
        if stop != .answered {
            self = stop == .length ? .length : .loop
        } else if answer.contains(markup) {
            self = .markup
        } else if answer.allSatisfy(\.isWhitespace) {
            self = .empty
        } else if !madeCalls, answer.count < 300, answer.contains(declining.wordBoundaryKind(.simple)) {
            self = .refusal
        } else {
            return nil
        }
    }
}
