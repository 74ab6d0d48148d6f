import TenonEngine
import TenonSession

/// The phase before a call or an answer in which a model thinks aloud. Nothing in it is read as a call.
struct Reasoning {
    static let opener: String = "<think>"
    private static let closer: String = "</think>"

    let budget: Int
    private let isAskedFor: Bool

    /// A custom level is a number of tokens, and any other word counts as moderate.
    init(level: ContextOptions.ReasoningLevel?) {
        isAskedFor = level != nil
        budget =
            switch level {
            case nil, .light: 256
            case .moderate: 1024
            case .deep: 4096
            case .custom(let text): max(Int(text) ?? 1024, 0)
            }
    }

    /// Whether the template has left the model inside a reasoning block. Some do so whatever they are asked.
    static func isOpen(after prompt: TokenPrompt, vocabulary: Vocabulary) -> Bool {
        let ending = vocabulary.text(of: prompt.tokens.suffix(8))
        return ending.hasSuffix(opener) || ending.hasSuffix(opener + "\n")
    }

    /// Returns the prompt with any reasoning after it. The block is closed for a model that runs out of budget.
    func writeIfDue(_ reply: ReplyWriter, after prompt: TokenPrompt, using generator: Generator) async throws
        -> TokenPrompt
    {
        let tokenizer: any Tokenizer = generator.model.format.tokenizer
        let isOpen = Self.isOpen(after: prompt, vocabulary: tokenizer.vocabulary)
        guard isAskedFor || isOpen else { return prompt }
        let start = isOpen ? prompt : prompt + tokenizer.encode(trusted: Self.opener + "\n")
        var thoughts = ""
        try await generator.reasoning(after: start) { room in
            let prose = Prose(generator.model, stop: .at([Self.closer]), mayEndTurn: false)
            try await generator.write(prose, after: start, budget: min(budget, room)) { text in
                thoughts += text
                reply.appendReasoning(text)
            }
        }
        let body: [Token] = tokenizer.encode(thoughts.hasSuffix("\n") ? thoughts : thoughts + "\n")
        return start + body + tokenizer.encode(trusted: Self.closer + "\n\n")
    }
}
