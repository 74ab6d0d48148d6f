import TenonEngine
import TenonGrammar
import TenonJSON
import TenonSDK

/// A policy by which a model is led to a call or an answer. ``Family`` has what differs between models.
protocol Dialect: Sendable {
    /// The prompts that the model may read for an assignment, in the order that it would.
    func prompts(for assignment: Assignment) throws -> [TokenPrompt]

    /// Has the model write its calls or its answer, and ends the reply with them.
    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws
}

extension ChatFormat {
    func dialect(_ kind: DialectKind) -> any Dialect {
        // A model that was trained on a foreign format would mix that into any other markup, and steps have none.
        if kind == .steps || family.isForeign || (kind == .auto && family.policy == .steps) {
            return StepDialect(format: self)
        }
        return family.policy == .callList ? SmolLMDialect(format: self) : NativeDialect(format: self)
    }
}

extension Generator {
    /// Has the model write one call. There is none if it falls into a loop where it could answer, or if it `isLost`.
    func call(
        in syntax: any CallSyntax, for assignment: Assignment, after prompt: TokenPrompt,
        until isLost: ((Output) -> Bool)? = nil
    ) async throws -> (call: Call, tokens: [Token])? {
        let tools = assignment.callableTools
        let output = try await write(
            syntax.grammar(for: tools, vocabulary: model.vocabulary), after: prompt,
            cutsLoops: assignment.mayAnswer || isLost != nil, until: isLost)
        guard let output else { return nil }
        let call = try syntax.call(from: output.text, tools: tools)
        if assignment.weighsTools { try await weigh(call.name, against: tools.map(\.name), in: output, after: prompt) }
        return (call, output.tokens)
    }

    /// Ends a reply with the answer that follows a prompt: a value of the schema, or else free text.
    ///
    /// Where tools are involved, text ends at the markup of a call, or at a line that starts with one of the `labels`.
    func answer(_ reply: ReplyWriter, to assignment: Assignment, after prompt: TokenPrompt, labels: [String] = [])
        async throws
    {
        if let schema = assignment.answerSchema {
            let value = try ValueGrammar(generating: schema.json, name: schema.name, owner: "the answer")
            try await write(.value(value, .spacedJSON), after: prompt, onText: reply.appendAnswer)
        } else if assignment.involvesTools {
            let markup = CallMarkup.spellings(for: assignment.toolNames)
            let prose = Prose(model, stop: .at(markup + (markup + labels).map { "\n" + $0 }))
            if try await write(prose, after: prompt, cutsLoops: true, onText: reply.appendAnswer) {
                note("the answer ends where the model began another step")
            }
        } else {
            try await write(Prose(model), after: prompt, onText: reply.appendAnswer)
        }
    }
}
