import TenonGrammar
import TenonJSON
import TenonSDK

/// How one family of models is told about tools, and how it is led to a call or an answer.
protocol Dialect: Sendable {
    /// How many tools a prompt may define. Past that, only those that suit the question are offered.
    var mostTools: Int { get }

    /// The prompts that the model may read for an assignment, in the order that it would.
    func prompts(for assignment: Assignment) throws -> [TokenPrompt]

    /// Has the model write its calls or its answer, and ends the reply with them.
    func write(_ reply: ReplyWriter, to assignment: Assignment, using generator: Generator) async throws
}

extension ChatFormat {
    /// The dialect that the chat template points to. Vocabularies and architectures cannot tell fine-tunes apart.
    var dialect: any Dialect {
        func has(_ marks: String...) -> Bool { marks.allSatisfy(source.contains) }
        if has("<function=", "<parameter=") { return TemplateDialect(format: self, syntax: XMLCallSyntax()) }
        if has("<|start_header_id|>", "ipython") { return TemplateDialect(format: self, syntax: JSONCallSyntax.llama) }
        if has("<tool_call>", "tool_calls") { return TemplateDialect(format: self, syntax: JSONCallSyntax.hermes) }
        if has("named SmolLM"), !has("xml_tools") { return SmolLMDialect(format: self) }
        return TemplateDialect(format: self, syntax: JSONCallSyntax.hermes, isNative: false)
    }
}

extension Generator {
    /// Ends a reply with the answer that follows a prompt: a value of the schema, or else free text.
    func answer(_ reply: ReplyWriter, schema: GenerationSchema?, after prompt: TokenPrompt) async throws {
        if let schema {
            let value = try ValueGrammar(generating: schema.json, name: schema.name, owner: "the answer")
            try await write(.value(value, .spacedJSON), after: prompt, onText: reply.appendAnswer)
        } else {
            try await write(Prose(model), after: prompt, onText: reply.appendAnswer)
        }

    }
}
