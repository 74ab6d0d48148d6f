import TenonJSON
import TenonSession
import TenonTemplate

/// A conversation in the format that the model was trained on.
struct NativePrompts {
    let format: ChatFormat

    private var support: Family.TemplateSupport { format.family.templateSupport }

    func prompt(for assignment: Assignment) throws -> TokenPrompt {
        let definitions = assignment.tools.map(\.definition)
        let text = String(paragraphs: assignment.advice, assignment.dialogue.instructions)
        let system = Message(.system, text + (support == .none ? Self.note(on: definitions) : ""))
        let turns = assignment.dialogue.questions.flatMap { question in
            [Message(.user, question.prompt + question.formatNote)]
                + question.steps.flatMap(support == .full ? structured : spelledOut)
        }
        let objection = assignment.objection.map { [Message(.user, $0.message)] } ?? []
        let listed: [JSON] =
            switch support {
            case .full: definitions
            case .definitions: definitions.compactMap { $0["function"] }
            case .none: []
            }
        return try format.prompt(
            [system] + turns + objection, tools: listed, thinks: assignment.reasoningLevel != nil,
            stable: assignment.hasShortlist ? [] : [[system]])
    }

    private func structured(_ step: Dialogue.Step) -> [Message] {
        let groups =
            format.family.syntax.allowsParallelCalls || step.exchanges.isEmpty
            ? [step.exchanges] : step.exchanges.map { [$0] }
        return groups.flatMap { exchanges in
            [Message(.assistant, step.text, reasoning: step.reasoning, calls: exchanges.map(\.call))]
                + exchanges.map { Message(.tool, $0.report) }
        }
    }

    private func spelledOut(_ step: Dialogue.Step) -> [Message] {
        var reply = Message(.assistant, step.text)
        guard !step.exchanges.isEmpty else { return [reply] }
        var results = Message(.user, "")
        for (index, exchange) in step.exchanges.enumerated() {
            let gap: MarkedText = index == 0 ? "" : "\n"
            reply.content += gap + JSONCallSyntax.hermes.markedText(of: exchange.call)
            results.content += gap + "<tool_response>\n" + MarkedText(data: exchange.report) + "\n</tool_response>"
        }
        return [reply, results]
    }

    static func note(on definitions: [JSON]) -> String {
        guard !definitions.isEmpty else { return "" }
        return """


            You can call these tools:
            \(definitions.map { $0.text(.spaced) }.joined(separator: "\n"))

            To call one, write this, and then wait for its result:
            \(JSONCallSyntax.hermes.text(of: Call(name: "tool_name", arguments: ["argument": "value"])))
            When you need no tool, or have the results that you need, answer in plain words.
            """
    }
}
