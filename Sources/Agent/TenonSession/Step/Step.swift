import TenonJSON
package import TenonSDK
import TenonSupport

/// One request to a model, and its reply checked against the mode and the tools' schemas. It runs no tool.
///
/// The tool loop takes one step after another. An evaluation of inline tools, or a server's client, takes one alone.
package struct Step: Sendable {
    /// What a reply amounts to.
    package enum Outcome: Sendable {
        case answer(String)
        case calls([CheckedCall])
        case brokenMode(Objection)
    }

    /// A reply, and what it amounts to.
    package struct Result: Sendable {
        /// What the model was shown.
        let transcript: Transcript
        package let reply: ModelReply
        package let outcome: Outcome
    }

    /// Whether the model may answer although the mode is required.
    package enum Ending: Sendable {
        case forbidden
        case allowed
        /// It can only answer, whatever the mode, since a guard has tripped.
        case forced
    }

    package var contextOptions: ContextOptions = ContextOptions()
    package var metadata: [String: GeneratedContent] = [:]
    /// The reply is cut off once it has more tokens than this.
    package var tokenBudget: Int = .max

    /// The reply ends once its text has one of these.
    package var stops: [String] = []
    /// Why the reply before this one was not acted on.
    package var objection: Objection?
    var question: ChangeQuestion?
    package let model: any LanguageModel
    /// The tools that may be called.
    let tools: [any Tool]
    /// Those, and the ones that a check has withheld.
    let shownTools: [any Tool]
    private let options: GenerationOptions
    let schema: GenerationSchema?
    private let mayAnswer: Bool
    /// How a model without a mask of Tenon's answers in required mode, where its server insists on a call.
    private let finalAnswer: FinalAnswerTool?

    /// Works out which of `all` the mode puts on offer. Throws if two share a name, or if none can be required.
    package init(
        model: any LanguageModel, tools all: [any Tool], options: GenerationOptions, schema: GenerationSchema? = nil,
        ending: Ending = .forbidden, withholding withheld: Set<String> = []
    ) throws {
        try TenonError.refuseDuplicateTools(all.map { ($0.name, nil) })
        let mode = options.toolCallingMode ?? .allowed
        let isRequired = mode.kind == .required
        let callable = ending == .forced || mode.kind == .disallowed ? [] : all.filter { !($0 is FinalAnswerTool) }
        var options = options
        options.toolCallingMode = ending == .forced && !isRequired ? .disallowed : mode
        self.model = model
        self.options = options
        self.schema = schema
        mayAnswer = !isRequired || ending != .forbidden
        shownTools = mode.toolName.map { name in callable.filter { $0.name == name } } ?? callable
        tools = mayAnswer ? shownTools.filter { !withheld.contains($0.name) } : shownTools
        let answerTool = isRequired && mayAnswer ? FinalAnswerTool(answer: schema) : nil
        finalAnswer = callable.contains { $0.name == answerTool?.name } ? nil : answerTool
        guard mayAnswer || !tools.isEmpty else { throw Self.nothingToRequire(named: mode.toolName, among: all) }
    }

    package var isRequired: Bool { options.toolCallingMode?.kind == .required }

    /// The request that continues a transcript.
    private func request(continuing transcript: Transcript) async throws -> LanguageModelExecutorGenerationRequest {
        let local = model as? any MaskedModel
        let isMasked = try await local?.isMasked(continuing: transcript) ?? false
        let shown = local?.capabilities.contains(.vision) == false ? transcript.withoutToolImages : transcript
        let definitions = (isMasked ? shownTools : offered).map { Transcript.ToolDefinition(tool: $0) }
        var request = LanguageModelExecutorGenerationRequest(
            transcript: isMasked ? shown : spellingOut(String(advice: definitions.map(\.advice)), in: shown),
            enabledTools: definitions, schema: schema,
            generationOptions: options, contextOptions: contextOptions, metadata: metadata)
        request.mayAnswerDespiteMode = mayAnswer && (isMasked || finalAnswer == nil)
        request.objection = objection
        request.withheldTools = Set(shownTools.map(\.name)).subtracting(tools.map(\.name))
        request.question = question
        return request
    }

    /// Asks the model and checks its reply. `onProgress` sees the reply each time that it grows.
    package func run(
        continuing transcript: Transcript, trace: Trace.Recorder? = nil, onProgress: (ModelReply) -> Void = { _ in }
    ) async throws -> Result {
        let start = ContinuousClock.now
        do {
            let request = try await request(continuing: transcript)
            let reply = try await model.reply(
                to: request, tokenBudget: tokenBudget, stops: stops, onProgress: onProgress)
            trace?.record(request, model: model, reply: reply, since: start)
            return Result(transcript: transcript, reply: reply, outcome: try outcome(of: reply))
        } catch {
            // A request that a deadline abandons is recorded by whoever set the deadline.
            if !Task.isCancelled { trace?.recordFailure(error.message, since: start) }
            throw error
        }
    }

    /// The answer so far, if the mode allows one: the reply's text, or the argument of the final-answer tool.
    package func answer(in reply: ModelReply) -> String? {
        guard let call = reply.calls.first(where: { $0.name == finalAnswer?.name }) else {
            return mayAnswer ? reply.text : nil
        }
        guard let (arguments, isComplete) = try? JSON.parsePrefix(call.argumentText),
            let answer = arguments?[FinalAnswerTool.property]
        else { return nil }
        guard schema != nil else { return answer.string }
        // A structure keeps its open text until it is whole, so that it does not pass for complete.
        return isComplete ? answer.text(.spaced) : String(call.argumentText.drop { $0 != ":" }.dropFirst())
    }

    /// Puts in words what a local model's dialect takes from the request itself.
    private func spellingOut(_ advice: String, in transcript: Transcript) -> Transcript {
        var transcript = transcript
        if !advice.isEmpty {
            var instructions = transcript.instructions ?? Transcript.Instructions(segments: [], toolDefinitions: [])
            instructions.segments =
                .init(text: advice + (instructions.segments.isEmpty ? "" : "\n\n")) + instructions.segments
            transcript.instructions = instructions
        }
        if let objection { transcript.append(.prompt(.init(segments: .init(text: objection.message)))) }
        return transcript
    }

    private var offered: [any Tool] { tools + (finalAnswer.map { [$0] } ?? []) }

    /// A model without a token mask may ignore the mode, so it is checked again here.
    private func outcome(of reply: ModelReply) throws -> Outcome {
        if reply.wasCutOff { return .answer(answer(in: reply) ?? "") }
        let calls = reply.calls.filter { $0.name != finalAnswer?.name }
        if !calls.isEmpty, !tools.isEmpty { return .calls(try calls.map(check)) }
        if let answer = answer(in: reply), reply.calls.isEmpty || !answer.isEmpty { return .answer(answer) }
        let names = offered.map(\.name).joined(separator: ", ")
        let message =
            isRequired
            ? "Reply with a call of one of these tools: \(names)."
            : "No tool can be called now. Reply with your answer."
        return .brokenMode(Objection(subject: "a reply that breaks the mode", message: message))
    }

    /// A call of a withheld tool keeps its tool, so that a refused change is on record.
    private func check(_ call: ModelReply.Call) throws -> CheckedCall {
        let isWithheld = shownTools.contains { $0.name == call.name } && !tools.contains { $0.name == call.name }
        var checked = try CheckedCall(call, tools: isWithheld ? shownTools : tools)
        if isWithheld { checked.refusal = "\(call.name) cannot be called in this step, so it was not run." }
        return checked
    }

    private static func nothingToRequire(named name: String?, among all: [any Tool]) -> LanguageModelError {
        let cause =
            name.map {
                "The required tool '\($0)' is not among the session's tools.\($0.suggestion(from: all.map(\.name).sorted()))"
            } ?? "Required mode needs at least one tool. Add one, or use allowed mode."
        return .unsupportedGenerationGuide(.init(debugDescription: cause))
    }
}

extension LanguageModel {
    /// Makes one request, and reports the reply each time that it grows. A reply is cut off past `tokenBudget`.
    package func reply(
        to request: LanguageModelExecutorGenerationRequest, tokenBudget: Int = .max, stops: [String] = [],
        onProgress: (ModelReply) -> Void = { _ in }
    ) async throws -> ModelReply {
        try request.requireCapabilities(of: self)
        let channel = LanguageModelExecutorGenerationChannel(backlog: .init())
        async let generation: Void = {
            defer { channel.finish() }
            try await respond(to: request, streamingInto: channel)
        }()
        var reply = ModelReply()
        var lastReport = ContinuousClock.now
        for await event in channel {
            channel.backlog?.add(-1)
            reply.apply(event)
            guard reply.usage.output.totalTokenCount <= tokenBudget else {
                // Leaving the scope cancels the generation.
                reply.apply(.finish(.length))
                return reply
            }
            // Each report costs a copy of the text, so a long and fast reply is reported less often.
            if reply.usage.output.totalTokenCount < 1024 || .now - lastReport > .milliseconds(10) {
                onProgress(reply)
                lastReport = .now
            }
            if stops.contains(where: reply.text.contains) { return reply }
        }
        try Task.checkCancellation()
        try await generation
        return reply
    }
}
