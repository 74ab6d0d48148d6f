import TenonEngine
import TenonJSON

/// A call as the model wrote it, with how sure it was of the values that the conversation does not bear out.
struct DraftCall {
    /// Such a value is a guess if the logarithm of its probability is below this.
    private static let leastCertainty: Double = -0.7
    /// The same for an optional figure, such as a limit or a date, which narrows a result without a sign.
    private static let leastForOptionalFigure: Double = -0.25

    /// All that the model wrote for it.
    let text: String
    let written: Call
    /// The call without the optional arguments that were guessed. One that changes things is never edited.
    let call: Call
    /// The required arguments that the conversation does not bear out.
    private(set) var strangers: [JSON] = []
    private var certaintyOfRequired: Double = 0

    /// Whether a required argument was guessed.
    var isGuess: Bool { certaintyOfRequired < Self.leastCertainty }

    init(
        _ written: Call, of tools: [OfferedTool], in output: Generator.Output, evidence: Evidence,
        vocabulary: Vocabulary
    ) {
        let tool = tools.first { $0.name == written.name }
        let parameters = tool?.parameters ?? [:]
        var arguments = written.arguments.object ?? [:]
        // One of a few listed values is a choice, however unsure.
        for (key, value) in arguments where !evidence.supports(value) && parameters["properties"]?[key]?["enum"] == nil
        {
            let certainty = output.certainty(of: value, named: key, vocabulary: vocabulary)
            var rest = arguments
            rest[key] = nil
            if !parameters.accepts(.object(rest)) {
                certaintyOfRequired += certainty
                strangers.append(value)
            } else if tool?.changesState != true {
                let isFigure = value.text().contains(where: \.isNumber)
                if certainty < (isFigure ? Self.leastForOptionalFigure : Self.leastCertainty) { arguments = rest }
            }
        }
        text = output.text
        self.written = written
        call = Call(name: written.name, arguments: .object(arguments))
    }
}

extension Generator {
    /// Has the model write one call. There is none if it falls into a loop, as it does when it has nothing to fill a list with.
    func draft(
        in syntax: any CallSyntax, among tools: [OfferedTool], for assignment: Assignment, after prompt: TokenPrompt
    )
        async throws -> DraftCall?
    {
        let output = try await write(
            syntax.grammar(for: tools, vocabulary: model.vocabulary), after: prompt, reportsProbabilities: true,
            until: { assignment.mayAnswer && $0.isLooping })
        if assignment.mayAnswer, output.isLooping {
            note("taken back, as a loop: \(output.text.prefix(80))")
            return nil
        }
        let call = try syntax.call(from: output.text, tools: tools)
        let draft = DraftCall(call, of: tools, in: output, evidence: assignment.evidence, vocabulary: model.vocabulary)
        if draft.call != call { note("guessed options are left out of \(call.inPython)") }
        return draft
    }
}
