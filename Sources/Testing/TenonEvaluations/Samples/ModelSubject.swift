public import TenonSession

/// What a feature made of a sample.
public protocol EvaluationSubject: Sendable {
    /// The type of the outcome.
    associatedtype Value

    /// The outcome.
    var value: Value { get }
}

/// A model's answer, and the conversation that led to it.
public struct ModelSubject<Value: Sendable>: EvaluationSubject {
    /// The answer.
    public var value: Value
    /// The conversation, which a ``ToolCallEvaluator`` needs.
    public var transcript: StructuredTranscript?

    /// Creates a subject from its parts.
    public init(value: Value, transcript: StructuredTranscript? = nil) {
        self.value = value
        self.transcript = transcript
    }
}

/// A transcript's entries, sorted by kind.
public struct StructuredTranscript: Sendable {
    /// Every call, in order.
    public private(set) var toolCalls: [Transcript.ToolCall] = []
    /// Every call's output, in order.
    public private(set) var toolOutputs: [Transcript.ToolOutput] = []
    /// The instructions.
    public private(set) var instructionText: String = ""
    /// The text of each prompt.
    public private(set) var prompts: [String] = []
    /// The text of each response.
    public private(set) var responses: [String] = []

    init(_ entries: some Sequence<Transcript.Entry>) {
        for entry in entries {
            switch entry {
            case .instructions: instructionText = entry.text
            case .prompt: prompts.append(entry.text)
            case .toolCalls(let calls): toolCalls += calls.filter { !$0.isLookup }
            case .toolOutput(let output): toolOutputs.append(output)
            case .response: responses.append(entry.text)
            case .reasoning: break
            }
        }
    }
}

extension Sequence<Transcript.Entry> {
    /// The entries of a transcript, or of one response, sorted by kind.
    public var structuredTranscript: StructuredTranscript { StructuredTranscript(self) }
}
