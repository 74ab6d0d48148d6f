import TenonJSON
import TenonSDK
import TenonSession
import TenonSupport

/// What one request asks of the model, in the terms that dialects work with.
struct Assignment: Sendable {
    var dialogue: Dialogue
    var tools: [OfferedTool]
    /// Whether the tools were chosen to suit the question, so that their list says something of the conversation.
    var hasShortlist: Bool = false
    /// Whether the turn may end with an answer. If not, the model must call a tool.
    var mayAnswer: Bool = true
    /// The schema that an answer must satisfy.
    var answerSchema: GenerationSchema?

    var reasoningLevel: ContextOptions.ReasoningLevel?

    /// Whether to report how close each call came to being one of another tool.
    let weighsTools: Bool

    /// Why the model's last reply was not acted on.
    let objection: Objection?
    private let withheldTools: Set<String>

    /// The tools that may be called. The prompt shows the others too, so that it stays as it was.
    var callableTools: [OfferedTool] { tools.filter { !withheldTools.contains($0.name) } }

    /// What the tools' plugins and servers say of them.
    var advice: String { String(advice: tools.map(\.advice)) }

    /// Whether a tool is on offer, or has been called in this turn.
    var involvesTools: Bool { !tools.isEmpty || !dialogue.current.exchanges.isEmpty }

    /// The names of those tools.
    var toolNames: [String] { Set(tools.map(\.name) + dialogue.current.exchanges.map(\.call.name)).sorted() }

    init(_ request: LanguageModelExecutorGenerationRequest) {
        objection = request.objection
        weighsTools = request.metadata[MetadataKey.toolOdds] != nil
        withheldTools = request.withheldTools
        let enabled: [Transcript.ToolDefinition] = request.mode == .disallowed ? [] : request.enabledToolDefinitions
        dialogue = Dialogue(request)
        tools = enabled.map(OfferedTool.init)
        mayAnswer = request.mode != .required || request.mayAnswerDespiteMode || tools.isEmpty
        answerSchema = request.schema
        reasoningLevel = request.contextOptions.reasoningLevel
    }

    init(continuing entries: some Sequence<Transcript.Entry>) { self.init(.init(continuing: entries)) }
}

extension LanguageModelExecutorGenerationRequest {
    /// The request that these entries are most likely to lead to.
    init(continuing entries: some Sequence<Transcript.Entry>) {
        var transcript = Transcript(entries: Array(entries))
        if case .response = transcript.last { transcript.append(.prompt(.init(segments: []))) }
        self.init(transcript: transcript, enabledTools: transcript.instructions?.toolDefinitions ?? [])
    }
}
