import TenonJSON
import TenonSDK
import TenonSession

/// A transcript reduced to what a prompt needs, with each call beside its result.
struct Conversation: Sendable {
    struct Exchange: Sendable {
        let call: Call
        var output: String = "The call was not completed."
        var isFailure: Bool = true

        /// The output as a model is to read it.
        var report: String { isFailure ? "Error: \(output)" : output }
    }

    /// One round of the model's: an answer, or calls and any words before them.
    struct Reply: Sendable {
        var reasoning: String = ""
        var text: String = ""
        var exchanges: [Exchange] = []
    }

    /// A prompt and all that the model did about it.
    struct Turn: Sendable {
        var prompt: String
        /// The schema of the answer, where the prompt is to show it.
        var schema: JSON?
        var replies: [Reply] = []

        var exchanges: [Exchange] { replies.flatMap(\.exchanges) }
        var answer: String { replies.last { $0.exchanges.isEmpty }?.text ?? "" }

        /// What to add to the prompt about the form of the answer.
        var formatNote: String { schema.map { "\n\nAnswer with JSON that fits this schema: \($0.forPrompt)" } ?? "" }
    }

    var instructions: String = ""
    /// The last is the one that the model is to continue.
    private(set) var turns: [Turn] = []

    var currentTurn: Turn { turns.last ?? Turn(prompt: "") }

    /// All that the user, the app and the tools have said, and the model's answers.
    var text: String {
        ([instructions] + turns.flatMap { [$0.prompt] + $0.replies.map(\.text) + $0.exchanges.map(\.output) })
            .joined(separator: "\n")
    }

    /// Reads any entries, even those from which a history transform has taken a prompt, a call or a result.
    private init(_ entries: some Sequence<Transcript.Entry>) {
        var unanswered: [(id: String, index: Int)] = []
        for entry in entries {
            switch entry {
            case .instructions:
                instructions += (instructions.isEmpty ? "" : "\n\n") + entry.text
            case .prompt(let prompt):
                turns.append(Turn(prompt: entry.text))
                if case .schema(let schema) = prompt.responseFormat?.kind {
                    show(schema, options: prompt.contextOptions)
                }
                unanswered = []
            case .reasoning:
                appendReply(Reply(reasoning: entry.text))
                unanswered = []
            case .response:
                var reply: Reply = takeLastReply { $0.text.isEmpty && $0.exchanges.isEmpty }
                reply.text = entry.text
                appendReply(reply)
                unanswered = []
            case .toolCalls(let calls):
                var reply: Reply = takeLastReply { $0.exchanges.isEmpty }
                reply.exchanges = calls.map { Exchange(call: Call(name: $0.toolName, arguments: $0.arguments.json)) }
                appendReply(reply)
                unanswered = calls.enumerated().map { ($1.id, $0) }
            case .toolOutput(let output):
                let position: Int? = unanswered.firstIndex { $0.id == output.id } ?? unanswered.indices.first
                var reply: Reply = takeLastReply { _ in position != nil }
                if position == nil { reply.exchanges = [Exchange(call: Call(name: output.toolName, arguments: [:]))] }
                let index: Int = position.map { unanswered.remove(at: $0).index } ?? 0
                (reply.exchanges[index].output, reply.exchanges[index].isFailure) = (entry.text, output.isFailure)
                appendReply(reply)
            }
        }
    }

    init(_ request: LanguageModelExecutorGenerationRequest) {
        self.init(request.transcript)
        if turns.isEmpty { turns = [Turn(prompt: "")] }
        if let schema = request.schema { show(schema, options: request.contextOptions) }
    }

    private mutating func show(_ schema: GenerationSchema, options: ContextOptions) {
        turns[turns.count - 1].schema = options.includeSchemaInPrompt == false ? nil : schema.json
    }

    /// Removes the latest reply if it can be added to, and otherwise starts one.
    private mutating func takeLastReply(if isOpen: (Reply) -> Bool) -> Reply {
        turns.last?.replies.last.map(isOpen) == true ? turns[turns.count - 1].replies.removeLast() : Reply()
    }

    private mutating func appendReply(_ reply: Reply) {
        if turns.isEmpty { turns = [Turn(prompt: "")] }
        turns[turns.count - 1].replies.append(reply)
    }
}
