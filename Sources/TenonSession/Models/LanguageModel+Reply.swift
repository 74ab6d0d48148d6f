import TenonSDK

extension LanguageModel {
    /// Makes one request, and reports the reply each time that it grows. A reply is cut off past `tokenBudget`.
    package func reply(
        to request: LanguageModelExecutorGenerationRequest, tokenBudget: Int? = nil,
        onProgress: (ModelReply) -> Void = { _ in }
    ) async throws -> ModelReply {
        try request.requireCapabilities(of: self)
        let channel = LanguageModelExecutorGenerationChannel()
        async let generation: Void = {
            defer { channel.finish() }
            try await respond(to: request, streamingInto: channel)
        }()
        var reply = ModelReply()
        for await event in channel {
            reply.apply(event)
            reply.wasInterrupted = reply.usage.output.totalTokenCount > tokenBudget ?? .max
            // Leaving the scope cancels the generation.
            if reply.wasInterrupted { return reply }
            onProgress(reply)
        }
        try Task.checkCancellation()
        try await generation
        return reply
    }
}

extension LanguageModelExecutorGenerationRequest {
    package func requireCapabilities(of model: some LanguageModel) throws {
        let needs: KeyValuePairs<LanguageModelCapabilities.Capability, Bool> = [
            .toolCalling: !enabledToolDefinitions.isEmpty, .guidedGeneration: schema != nil,
            .reasoning: contextOptions.reasoningLevel != nil,
            .vision: transcript.contains { !$0.segments.images.isEmpty },
        ]
        for (capability, isNeeded) in needs where isNeeded && !model.capabilities.contains(capability) {
            throw LanguageModelError.unsupportedCapability(
                .init(
                    capability: capability,
                    debugDescription: "This model does not support \(capability). Use one that does."))
        }
    }
}
