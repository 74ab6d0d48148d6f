import TenonJSON
import TenonSDK

/// Finds the figures in an answer that the model made up.
///
/// Plain chat and general knowledge have no source, so only an answer that should have come from a tool is checked.
struct Grounding {
    /// The conversation, up to the answer.
    let transcript: Transcript
    let prompt: Transcript.Prompt
    /// Whether the turn has called a tool, or a lookup has found something.
    let involvesTools: Bool

    func unsupportedFigures(in answer: String) -> [String] {
        guard answer.contains(where: \.isDigit), isDue else { return [] }
        let value = prompt.responseFormat == nil ? nil : try? JSON(parsing: answer)
        return Sources(transcript).unsupportedFigures(in: value?.leaves.joined(separator: "\n") ?? answer)
    }

    private var isDue: Bool {
        if involvesTools { return true }
        guard transcript.instructions?.toolDefinitions.isEmpty == false else { return false }
        // Two figures, or one and an earlier result, are something to compute with.
        let figures = Figure.all(in: prompt.segments.text).count + min(transcript.completedCalls.count, 1)
        return prompt.responseFormat != nil || figures >= 2
    }
}
