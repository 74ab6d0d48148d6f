import TenonEngine

/// Has the model sort a text into one of two kinds after worked examples, with no tools in sight.
struct Sorter {
    /// How much of each end of a long text is sorted, in characters.
    private static let glimpseLength: Int = 400

    let kind: String
    let otherKind: String
    /// They come first in the prompt, so that all requests share them.
    let examples: String

    /// The logarithm of the odds that a text is of the first kind.
    func odds(for text: String, in assignment: Assignment, using generator: Generator) async throws -> Double {
        let tokenizer = generator.model.format.tokenizer
        let shown =
            text.count > 2 * Self.glimpseLength
            ? "\(text.prefix(Self.glimpseLength)) … \(text.suffix(Self.glimpseLength))" : text
        let instructions = assignment.dialogue.instructions.prefix(Self.glimpseLength)
        let setting = instructions.isEmpty ? "" : "Setting: \(String(instructions).hangingIndented)\n"
        let tokens = tokenizer.encode("\(examples)\(setting)Text: \(shown.hangingIndented)\nKind:")
        let prompt = TokenPrompt(
            tokens: tokens, stableLengths: [tokens.commonPrefixLength(with: tokenizer.encode(examples))])
        try generator.begin(prompt)
        return try await generator.odds(of: " \(kind)", against: " \(otherKind)", after: prompt)
    }
}
