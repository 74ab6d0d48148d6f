import TenonEngine

/// A question about a text, which the model answers briefly after worked examples, with no tools in sight.
struct Aside {
    /// How much of each end of a long text is shown, in characters.
    private static let glimpseLength: Int = 400
    /// In tokens.
    private static let longestLine: Int = 48

    /// What stands before each answer.
    let label: String
    /// They come first in the prompt, so that all requests share them.
    let examples: String

    /// As much of a text as the model is shown.
    static func glimpse(of text: String) -> String {
        text.count > 2 * glimpseLength ? "\(text.prefix(glimpseLength)) … \(text.suffix(glimpseLength))" : text
    }

    /// The logarithm of the odds of one answer against another. A `detail` follows the text, and is shown whole.
    func odds(
        of answer: String, against other: String, for text: String, detail: String = "", in assignment: Assignment,
        using generator: Generator
    ) async throws -> Double {
        let prompt = try begin(for: text, detail: detail, in: assignment, using: generator)
        return try await generator.odds(of: " \(answer)", against: " \(other)", after: prompt)
    }

    /// The likeliest of some answers.
    func choice(among answers: [String], for text: String, in assignment: Assignment, using generator: Generator)
        async throws -> String
    {
        let prompt = try begin(for: text, in: assignment, using: generator)
        let line = try await generator.choose(among: answers.map { " \($0)\n\n" }, after: prompt)
        return String(line.dropFirst().dropLast(2))
    }

    /// An answer in the model's own words.
    func line(for text: String, in assignment: Assignment, using generator: Generator) async throws -> String {
        try await generator.line(after: begin(for: text, in: assignment, using: generator), budget: Self.longestLine)
    }

    private func begin(for text: String, detail: String = "", in assignment: Assignment, using generator: Generator)
        throws -> TokenPrompt
    {
        let tokenizer = generator.model.format.tokenizer
        let instructions = assignment.dialogue.instructions.prefix(Self.glimpseLength)
        let setting = instructions.isEmpty ? "" : "Setting: \(String(instructions).hangingIndented)\n"
        let shown = "\(Self.glimpse(of: text))\n\(detail)".hangingIndented
        let tokens = tokenizer.encode("\(examples)\(setting)Text: \(shown)\n\(label)")
        let prompt = TokenPrompt(
            tokens: tokens, stableLengths: [tokens.commonPrefixLength(with: tokenizer.encode(examples))])
        try generator.begin(prompt)
        return prompt
    }
}
