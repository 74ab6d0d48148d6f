import TenonJSON
import TenonSDK
import TenonSupport

/// The terms of one model request: the mode in force and the tools on offer. It also holds the reply to them.
struct Round: Sendable {
    /// What a reply amounts to.
    enum Verdict {
        case answer(String)
        case calls([ModelReply.Call])
        /// The reply broke the mode. The text reminds the model, in the next request only.
        case brokenMode(reminder: String)
    }

    /// The tools that may run.
    let tools: [any Tool]
    private let finalAnswer: FinalAnswerTool?
    private let isStructured: Bool
    let mode: GenerationOptions.ToolCallingMode

    var definitions: [Transcript.ToolDefinition] {
        (tools + (finalAnswer.map { [$0] } ?? [])).map { Transcript.ToolDefinition(tool: $0) }
    }

    /// - Parameters:
    ///   - all: The profile's tools.
    ///   - mode: The mode that the options ask for.
    ///   - schema: The schema of a structured answer.
    ///   - hasCalledTool: Whether a tool has been called in this turn.
    ///   - isLast: Whether a guard has tripped, so that the model can only answer.
    init(
        tools all: [any Tool], mode: GenerationOptions.ToolCallingMode, schema: GenerationSchema?, hasCalledTool: Bool,
        isLast: Bool
    ) throws {
        var names: Set<String> = []
        if let twin = all.first(where: { !names.insert($0.name).inserted }) {
            throw TenonError(.duplicateTool, "Two tools are named '\(twin.name)'. Rename or remove one.")
        }
        let isRequired: Bool = mode.kind == .required
        let mayFinish: Bool = isLast || (hasCalledTool && all.contains { $0 is FinalAnswerTool })
        tools = all.filter {
            !isLast && mode.kind != .disallowed && !($0 is FinalAnswerTool) && $0.name == mode.toolName ?? $0.name
        }
        finalAnswer = isRequired && mayFinish ? FinalAnswerTool(answer: schema) : nil
        isStructured = schema != nil
        self.mode = isLast && !isRequired ? .disallowed : mode
        guard !isRequired || !tools.isEmpty || finalAnswer != nil else {
            let cause: String =
                mode.toolName.map {
                    "The required tool '\($0)' is not among the session's tools.\($0.suggestion(from: names.sorted()))"
                }
                ?? "Required mode needs at least one tool. Add one, or use allowed mode."
            throw LanguageModelError.unsupportedGenerationGuide(.init(debugDescription: cause))
        }
    }

    /// A model without a token mask may ignore the mode, so it is checked again here.
    func judge(_ reply: ModelReply) -> Verdict {
        let calls: [ModelReply.Call] = reply.calls.filter { $0.name != finalAnswer?.name }
        if reply.wasCutOff { return .answer(answer(in: reply) ?? "") }
        if !calls.isEmpty, !tools.isEmpty { return .calls(calls) }
        if let answer = answer(in: reply), reply.calls.isEmpty || !answer.isEmpty { return .answer(answer) }
        return .brokenMode(
            reminder: mode.kind == .required
                ? "Reply with a call of one of these tools: \(definitions.map(\.name).joined(separator: ", "))."
                : "No tool can be called now. Reply with your answer.")
    }

    /// The answer so far, if the mode allows one: the reply's text, or the argument of the final-answer tool.
    func answer(in reply: ModelReply) -> String? {
        guard let call = reply.calls.first(where: { $0.name == finalAnswer?.name }) else {
            return mode.kind != .required || finalAnswer != nil ? reply.text : nil
        }
        guard let (arguments, isComplete) = try? JSON.parsePrefix(call.arguments),
            let answer = arguments?[FinalAnswerTool.property]
        else { return nil }
        if !isStructured { return answer.string }
        // A structure keeps its open text until it is whole, so that it does not pass for complete.
        return isComplete ? answer.text(.spaced) : String(call.arguments.drop { $0 != ":" }.dropFirst())
    }
}
