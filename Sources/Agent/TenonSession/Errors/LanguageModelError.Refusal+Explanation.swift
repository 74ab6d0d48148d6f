import TenonSDK

extension LanguageModelError.Refusal {
    /// Why the model refused, in its own words.
    public var explanation: LanguageModelSession.Response<String> {
        get async throws { try await explanationStream.collect() }
    }

    /// The same, as a stream.
    public var explanationStream: LanguageModelSession.ResponseStream<String> {
        LanguageModelSession(model: EchoModel()).streamResponse(to: statedExplanation ?? debugDescription)
    }
}

/// Answers with the prompt, which gives text that is already known the form of a response.
private struct EchoModel: LanguageModel {
    struct Executor: LanguageModelExecutor {
        init(configuration: Bool) {}

        func respond(
            to request: LanguageModelExecutorGenerationRequest, model: EchoModel,
            streamingInto channel: LanguageModelExecutorGenerationChannel
        ) async {
            await channel.send(.response(action: .appendText(request.transcript.last?.text ?? "", tokenCount: 0)))
        }
    }

    let capabilities = LanguageModelCapabilities([])
    let executorConfiguration: Bool = true
}
