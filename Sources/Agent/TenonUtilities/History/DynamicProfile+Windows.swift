public import TenonSession

/// How much of the history a rolling window keeps.
public enum RollingWindowSize: Sendable, Equatable {
    /// The last entries.
    case entries(Int)
    /// Whole turns, within this many tokens. A model that cannot count them is taken to use one for every three bytes.
    case tokens(Int)
    /// Whole turns, within the model's context.
    case context
}

/// These shorten what a model sees and leave the transcript whole. They keep the instructions and the current prompt,
/// and never part a call from its result.
// Apps declare these themselves, after Apple's talk, and then theirs are meant.
extension LanguageModelSession.DynamicProfile {
    /// Shows the model only the last entries of the history.
    @_disfavoredOverload
    public func rollingWindow(entries: Int) -> some DynamicProfile { rollingWindow(size: .entries(entries)) }

    /// Shows the model only the end of the history.
    ///
    /// A window of turns moves in steps and may be half empty after one, since a model must read it again when it moves.
    @_disfavoredOverload
    public func rollingWindow(size: RollingWindowSize) -> some DynamicProfile {
        transformingHistory { history, model in
            switch size {
            case .entries(let count): history.last(count)
            case .tokens(let count): try await history.lastTurns(within: count, of: model)
            case .context: history
            }
        }
        .fittingContext(size == .context)
    }

    /// Hides the calls and outputs that the model has already followed with a response or with further calls.
    @_disfavoredOverload
    public func droppingCompletedToolCalls() -> some DynamicProfile {
        historyTransform { history in
            let latest = history.lastIndex { $0.isToolCalls || $0.isResponse } ?? 0
            return history[..<latest].filter { !$0.isToolCalls && !$0.isToolOutput } + history[latest...]
        }
    }

    /// Hides the calls and outputs of earlier turns. Those of this turn stay, since its answer may need them all.
    package func droppingEarlierTurnsCalls() -> some DynamicProfile {
        historyTransform { history in
            let start = history.lastIndex(where: \.isPrompt) ?? 0
            return history[..<start].filter { !$0.isToolCalls && !$0.isToolOutput } + history[start...]
        }
    }
}

extension [Transcript.Entry] {
    fileprivate func last(_ limit: Int) -> [Transcript.Entry] {
        let prompt = lastIndex(where: \.isPrompt) ?? count
        var start = count - Swift.min(Swift.max(limit, 1), count)
        // A prompt that the window has passed is kept in place of another entry.
        if start > prompt { start = Swift.min(start + 1, count - 1) }
        // Outputs whose calls are outside go too, unless the model has yet to read them: then their calls come in.
        start = self[start...].firstIndex { !$0.isToolOutput } ?? lastIndex(where: \.isToolCalls) ?? start
        return (start > prompt ? [self[prompt]] : []) + self[start...]
    }

    fileprivate nonisolated(nonsending) func lastTurns(within limit: Int, of model: any LanguageModel) async throws
        -> [Transcript.Entry]
    {
        var kept = self
        for window in shrinkingWindows {
            kept = Array(window)
            let counted: Int? = try await (model as? any TokenCountingModel)?.tokenCount(for: kept)
            if counted ?? kept.reduce(0, { $0 + $1.description.utf8.count }) / 3 <= limit { break }
        }
        return kept
    }
}

extension Transcript.Entry {
    fileprivate var isToolCalls: Bool { if case .toolCalls = self { true } else { false } }
    fileprivate var isToolOutput: Bool { if case .toolOutput = self { true } else { false } }
    fileprivate var isResponse: Bool { if case .response = self { true } else { false } }
}
