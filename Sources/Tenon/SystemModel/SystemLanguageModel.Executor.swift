import TenonLocal
public import TenonSession

extension SystemLanguageModel {
    /// Puts a use case and guardrails around the local model's own executor.
    public struct Executor: LanguageModelExecutor {
        /// It keeps no state, so one executor serves every model.
        public struct Configuration: Hashable, Sendable {}

        /// Creates the executor.
        public init(configuration: Configuration) {}

        /// Starts loading the model and reading the transcript.
        public func prewarm(model: SystemLanguageModel, transcript: Transcript) {
            model.local.prewarm(model.useCase.applied(to: transcript))
        }

        /// Checks the input, generates, and checks the output.
        public func respond(
            to request: LanguageModelExecutorGenerationRequest, model: SystemLanguageModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async throws {
            try await model.guardrails.check(request.transcript)
            try await model.load()
            var request = request
            request.transcript = model.useCase.applied(to: request.transcript)
            guard model.guardrails.checksOutput else {
                return try await model.local.respond(to: request, streamingInto: channel)
            }

            let held = LanguageModelExecutorGenerationChannel()
            try await model.local.respond(to: request, streamingInto: held)
            held.finish()
            let events: [LanguageModelExecutorGenerationChannel.Event] = await held.reduce(into: []) { $0.append($1) }
            try await model.guardrails.check(events.reduce(into: ModelReply()) { $0.apply($1) })
            for event in events { await channel.send(event) }
        }
    }
}

extension SystemLanguageModel: MaskedModel {
    package func isMasked(continuing transcript: Transcript) async throws -> Bool {
        try await reportingAssets { try await local.isMasked(continuing: transcript) }
    }
}
