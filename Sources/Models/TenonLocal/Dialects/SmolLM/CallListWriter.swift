import TenonEngine
import TenonGrammar
import TenonJSON

/// Has SmolLM2 continue its list of calls, and reports how sure it was.
struct CallListWriter {
    let prompt: TokenPrompt
    let evidence: Evidence
    let generator: Generator

    private var tokenizer: any Tokenizer { generator.model.format.tokenizer }

    /// The logarithm of the odds that a call comes next.
    func odds(ofCallAfter listed: [Call]) async throws -> Double {
        try generator.begin(prompt)
        let list = SmolLMPrompts.list(listed)
        guard listed.isEmpty else {
            return try await generator.odds(of: list + ", {", against: list + SmolLMPrompts.callsEnd, after: prompt)
        }
        return try await generator.odds(of: tokenizer.encode(list)[0], after: prompt)
    }

    /// Writes a call with the comma or bracket after it, since one token often spans both.
    ///
    ///  There is none if the model falls into a loop, as it does when it has nothing to fill a list with.
    func write(among tools: [OfferedTool], after listed: [Call]) async throws -> DraftCall? {
        try generator.begin(prompt)
        let (opening, lead) = listed.isEmpty ? ("", SmolLMPrompts.callsStart) : (SmolLMPrompts.list(listed) + ",", " ")
        let element = try JSONCallSyntax.element.grammar(for: tools, vocabulary: tokenizer.vocabulary)
        let grammar: Grammar = .sequence([.literal(lead), element, .choice([",", .literal(SmolLMPrompts.callsEnd)])])
        let output = try await generator.write(
            grammar, after: prompt + tokenizer.encode(opening), reportsProbabilities: true, until: \.isLooping)
        guard !output.isLooping else { return nil }
        let goesOn = output.text.hasSuffix(",")
        let text: Substring = output.text.dropFirst(lead.count).dropLast(goesOn ? 1 : SmolLMPrompts.callsEnd.count)
        let written = try JSONCallSyntax.element.call(from: String(text), tools: tools)

        return DraftCall(written, of: tools, in: output, evidence: evidence, vocabulary: tokenizer.vocabulary)
    }

}

extension DraftCall {
    /// Whether the model went on to another call of its list.
    var goesOn: Bool { text.hasSuffix(",") }
}
