import TenonEngine
import TenonSession

/// A question about a text, which the model answers briefly after worked examples, with no tools in sight.
struct Aside {
    /// In tokens.
    private static let longestLine: Int = 48

    /// What stands before each answer.
    let label: String
    /// They come first in the prompt, so that all requests share them.
    let examples: String
    /// The start of the agent's instructions.
    let setting: String
    let text: String

    /// The logarithm of the odds of one answer against another.
    func odds(of answer: String, against other: String, using generator: Generator) async throws -> Double {
        try await generator.odds(of: " \(answer)", against: " \(other)", after: begin(using: generator))
    }

    /// An answer in the model's own words.
    func line(using generator: Generator) async throws -> String {
        try await generator.line(after: begin(using: generator), budget: Self.longestLine)
    }

    /// Brings some examples into the cache.
    static func read(examples: String, using generator: Generator) async throws {
        try await generator.read(Aside(label: "", examples: examples, setting: "", text: "").begin(using: generator))
    }

    private func begin(using generator: Generator) throws -> TokenPrompt {
        let tokenizer = generator.model.format.tokenizer
        let setting = setting.isEmpty ? "" : "Setting: \(setting.hangingIndented)\n"
        let tokens = tokenizer.encode("\(examples)\(setting)Text: \(text.hangingIndented)\n\(label)")
        let prompt = TokenPrompt(
            tokens: tokens, stableLengths: [tokens.commonPrefixLength(with: tokenizer.encode(examples))])
        try generator.begin(prompt)
        return prompt
    }
}

extension Aside {
    /// A question about the user's latest message, and any `detail` after it.
    init(label: String, examples: String, about dialogue: Dialogue, detail: String = "") {
        self.init(
            label: label, examples: examples, setting: ChangeQuestion.glimpse(of: dialogue.instructions),
            text: "\(ChangeQuestion.glimpse(of: dialogue.current.prompt))\n\(detail)")
    }
}

extension ChangeQuestion {
    private static let label: String = "Kind:"

    /// The model's reply, read from its odds.
    func reply(using generator: Generator) async throws -> String {
        let aside = Aside(label: Self.label, examples: Self.examples, setting: setting, text: text)
        let odds = try await aside.odds(of: Self.change, against: Self.look, using: generator)
        generator.note("the text asks for a change", odds: odds)
        return Self.reply(isChange: odds >= leastOdds)
    }
}
