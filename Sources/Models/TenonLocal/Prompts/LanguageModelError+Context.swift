import TenonSession

extension LanguageModelError {
    /// Reports a prompt that, with room for a response, needs more than the context holds.
    init(promptTokens: Int, needing needed: Int, contextSize: Int, isLowerBound: Bool = false) {
        self = .contextSizeExceeded(
            .init(
                contextSize: contextSize, tokenCount: needed,
                debugDescription: """
                    The prompt has \(isLowerBound ? "over " : "")\(promptTokens) tokens, which leaves no room for a \
                    response in a context of \(contextSize). Shorten the prompt or the history, or offer fewer tools. \
                    Up to the model's own limit, --context (contextSize in Swift) sets the size.
                    """))
    }
}
