import TenonRemote
import TenonSession

/// A completion by the model itself: one checked step, whose calls the client runs.
struct ModelCompletion {
    let request: CompletionRequest
    let model: any LanguageModel
    /// The operator's options, for what the request leaves unsaid.
    let defaults: GenerationOptions

    func write(to writer: CompletionWriter) async throws -> LanguageModelSession.Usage {
        var step = try Step(
            model: model, tools: request.tools, options: request.options(within: defaults), schema: request.schema)
        step.contextOptions.reasoningLevel = request.reasoningLevel
        step.stops = request.stops
        var transcript = request.transcript
        var usage = LanguageModelSession.Usage.zero
        var fault = ""
        let guards = LoopGuards()
        var review = Review()
        var failures = 0
        // A model behind an endpoint has no mask, so its reply may not be valid.
        while failures < guards.maximumConsecutiveFailures {
            let result = try await take(step, continuing: transcript, writer: writer)
            usage.add(result.reply.usage)
            step.objection = try await review.objection(to: Proposal(result, of: step, guards: guards))
            guard step.objection == nil else { continue }
            switch result.outcome {
            case .answer(let text):
                if let schema = request.schema, !result.reply.wasCutOff, !request.stops.contains(where: text.contains) {
                    _ = try GeneratedContent(answer: text, under: schema, stop: .answered)
                }
                writer.finish(answer: text, wasCutOff: result.reply.wasCutOff, usage: usage)
                return usage
            case .calls(let all):
                let calls = all.prefix(request.allowsParallelCalls ? all.count : 1)
                guard let refusal = calls.compactMap(\.refusal).first else {
                    writer.finish(
                        answer: step.answer(in: result.reply) ?? "", calls: calls.map(\.call), wasCutOff: false,
                        usage: usage)
                    return usage
                }
                fault = refusal
                transcript.append(.toolCalls(.init(calls.map(\.call))))
                transcript += calls.map {
                    .toolOutput($0.call.failure($0.refusal ?? "Not run, as another call was not valid. Make it again."))
                }
            case .brokenMode(let reminder):
                fault = "It kept breaking tool_choice."
                step.objection = reminder
            }
            failures += 1
        }
        throw Rejection(502, "invalid_call", "The model wrote no valid call in \(failures) tries. \(fault)")
    }

    private func take(_ step: Step, continuing transcript: Transcript, writer: CompletionWriter) async throws
        -> Step.Result
    {
        var sentCount = 0
        return try await step.run(continuing: transcript) { reply in
            let reasoning = reply.reasoning.segments.text.utf8
            writer.add(reasoning: String(decoding: reasoning.dropFirst(sentCount), as: UTF8.self))
            sentCount = reasoning.count
            writer.show(answer: step.answer(in: reply) ?? "")
        }
    }
}

extension CompletionRequest {
    /// A client's options, with the operator's sampling where it chose none, and never more tokens than the operator's.
    func options(within limits: GenerationOptions) -> GenerationOptions {
        var options = options
        options.maximumResponseTokens = [options.maximumResponseTokens, limits.maximumResponseTokens].compactMap(\.self)
            .min()
        options.temperature = options.temperature ?? limits.temperature
        let reseeds = seed != nil && limits.temperature ?? 0 > 0
        options.samplingMode = options.samplingMode ?? (reseeds ? .random(seed: seed) : limits.samplingMode)
        return options
    }
}
