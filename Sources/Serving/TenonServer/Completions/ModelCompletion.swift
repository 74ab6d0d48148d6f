import TenonJSON
import TenonRemote
import TenonSession

/// A completion by the model itself: one checked step, whose calls the client runs.
struct ModelCompletion {
    let request: CompletionRequest
    let model: any LanguageModel
    /// The operator's options, for what the request leaves unsaid.
    let defaults: GenerationOptions

    func write(to writer: CompletionWriter) async throws -> LanguageModelSession.Usage {
        // Beside functions, another kind of tool is one more thing on offer. Alone, it is what the request is for.
        if let type = request.unusedTools.first, request.tools.isEmpty, request.options.toolCallingMode == nil {
            throw Rejection(
                400, "unsupported_parameter", "Tenon has no tools of the type '\(type)'. Offer functions.",
                member: "tools")
        }
        var step = try Step(
            model: model, tools: request.tools, options: request.options(within: defaults), schema: request.schema)
        step.contextOptions = request.contextOptions
        step.stops = request.stops
        let reply = try await CheckedStep(step, guards: LoopGuards(), allowsParallelCalls: request.allowsParallelCalls)
            .run(continuing: request.transcript) { reasoning, answer in
                writer.add(reasoning: reasoning)
                writer.show(answer: answer)
            }
        writer.finish(
            answer: reply.text, calls: reply.calls, wasCutOff: reply.wasCutOff, usage: reply.usage,
            news: request.unusedTools.isEmpty ? nil : ["unused_tools": .array(request.unusedTools.map(JSON.string))])
        return reply.usage
    }
}

extension CompletionRequest {
    /// A client's options, with the operator's sampling where it chose none, and never more tokens than the operator's.
    func options(within limits: GenerationOptions) -> GenerationOptions {
        var options = options
        options.maximumResponseTokens = [options.maximumResponseTokens, limits.maximumResponseTokens].compactMap(\.self)
            .min()
        options.temperature = options.temperature ?? limits.temperature
        options.seed = seed ?? limits.seed
        let reseeds = seed != nil && limits.temperature ?? 0 > 0
        options.samplingMode = options.samplingMode ?? (reseeds ? .random(seed: seed) : limits.samplingMode)
        return options
    }
}
