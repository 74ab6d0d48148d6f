import TenonJSON
import TenonSDK
import TenonSession

/// A transcript reduced to what a prompt needs, with each call beside its result.
struct Dialogue: Sendable {
    struct Exchange: Sendable {
        let call: Call
        /// Whether the host made the call, and not the model.
        var isLookup: Bool = false
        var output: String = "The call was not completed."
        var isFailure: Bool = true

        /// The output as a model is to read it.
        var report: String { isFailure ? "Error: \(output)" : output }
    }

    /// One round of the model's: an answer, or calls and any words before them.
    struct Step: Sendable {
        var reasoning: String = ""
        var text: String = ""
        var exchanges: [Exchange] = []
    }

    /// A prompt and all that the model did about it.
    struct Question: Sendable {
        var prompt: String
        /// The schema of the answer, where the prompt is to show it.
        var schema: JSON?
        var steps: [Step] = []

        var exchanges: [Exchange] { steps.flatMap(\.exchanges) }
        var answer: String { steps.last { $0.exchanges.isEmpty }?.text ?? "" }

        /// What to add to the prompt about the form of the answer.
        var formatNote: String { schema.map { "\n\nAnswer with JSON that fits this schema: \($0.forPrompt)" } ?? "" }
    }

    var instructions: String = ""
    /// The last is the one that the model is to continue.
    private(set) var questions: [Question] = []

    var current: Question { questions.last ?? Question(prompt: "") }

    /// All that the user, the app and the tools have said, and the model's answers.
    var text: String {
        ([instructions] + questions.flatMap { [$0.prompt] + $0.steps.map(\.text) + $0.exchanges.map(\.output) })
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
                questions.append(Question(prompt: entry.text))
                if case .schema(let schema) = prompt.responseFormat?.kind {
                    show(schema, options: prompt.contextOptions)
                }
                unanswered = []
            case .reasoning:
                appendStep(Step(reasoning: entry.text))
                unanswered = []
            case .response:
                var step = takeLastStep { $0.text.isEmpty && $0.exchanges.isEmpty }
                step.text = entry.text
                appendStep(step)
                unanswered = []
            case .toolCalls(let calls):
                var step = takeLastStep { $0.exchanges.isEmpty }
                step.exchanges = calls.map {
                    Exchange(call: Call(name: $0.toolName, arguments: $0.arguments.json), isLookup: $0.isLookup)
                }
                appendStep(step)
                unanswered = calls.enumerated().map { ($1.id, $0) }
            case .toolOutput(let output):
                let position: Int? = unanswered.firstIndex { $0.id == output.id } ?? unanswered.indices.first
                var step = takeLastStep { _ in position != nil }
                if position == nil { step.exchanges = [Exchange(call: Call(name: output.toolName, arguments: [:]))] }
                let index = position.map { unanswered.remove(at: $0).index } ?? 0
                step.exchanges[index].output = entry.text
                step.exchanges[index].isFailure = output.isFailure
                appendStep(step)
            }
        }
    }

    init(_ request: LanguageModelExecutorGenerationRequest) {
        self.init(request.transcript)
        if questions.isEmpty { questions = [Question(prompt: "")] }
        if let schema = request.schema { show(schema, options: request.contextOptions) }
    }

    private mutating func show(_ schema: GenerationSchema, options: ContextOptions) {
        questions[questions.count - 1].schema = options.includeSchemaInPrompt == false ? nil : schema.json
    }

    /// Removes the latest step if it can be added to, and otherwise starts one.
    private mutating func takeLastStep(if isOpen: (Step) -> Bool) -> Step {
        questions.last?.steps.last.map(isOpen) == true ? questions[questions.count - 1].steps.removeLast() : Step()
    }

    private mutating func appendStep(_ step: Step) {
        if questions.isEmpty { questions = [Question(prompt: "")] }
        questions[questions.count - 1].steps.append(step)
    }
}
