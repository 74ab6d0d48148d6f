/// Options given with a prompt come first, then the innermost modifier, then outer ones. `nil` sets nothing.
extension LanguageModelSession.DynamicProfile {
    /// Sets the model.
    public func model(_ model: any LanguageModel) -> some DynamicProfile { configured { $0.model = model } }

    /// Sets the temperature.
    public func temperature(_ temperature: Double?) -> some DynamicProfile {
        setting(\.options.temperature, temperature)
    }

    /// Fixes the draws of a model that samples of its own accord.
    package func seed(_ seed: UInt64?) -> some DynamicProfile { setting(\.options.seed, seed) }

    /// Sets how each token is chosen.
    public func samplingMode(_ mode: GenerationOptions.SamplingMode?) -> some DynamicProfile {
        setting(\.options.samplingMode, mode)
    }

    /// Sets the most tokens that one request may generate.
    public func maximumResponseTokens(_ count: Int?) -> some DynamicProfile {
        setting(\.options.maximumResponseTokens, count)
    }

    /// Sets how long the model reasons.
    public func reasoningLevel(_ level: ContextOptions.ReasoningLevel?) -> some DynamicProfile {
        setting(\.reasoningLevel, level)
    }

    /// Sets whether the model may, must or must not call tools.
    public func toolCallingMode(_ mode: GenerationOptions.ToolCallingMode?) -> some DynamicProfile {
        setting(\.options.toolCallingMode, mode)
    }

    /// Sets what a failed turn does to the transcript, in place of the session's own policy.
    public func transcriptErrorHandlingPolicy(_ policy: TranscriptErrorHandlingPolicy?) -> some DynamicProfile {
        setting(\.errorPolicy, policy)
    }

    /// Sets the limits on a turn, in place of the session's own.
    public func guards(_ guards: LoopGuards?) -> some DynamicProfile { setting(\.guards, guards) }

    /// Rewrites the history that each request sees, and leaves the stored transcript as it is.
    ///
    /// The instructions are not part of the history. Of several transforms, the outermost runs first.
    public func historyTransform(_ transform: @escaping ([Transcript.Entry]) -> [Transcript.Entry])
        -> some DynamicProfile
    {
        transformingHistory { history, _ in transform(history) }
    }

    package func transformingHistory(_ transform: @escaping HistoryTransform) -> some DynamicProfile {
        configured { $0.transforms.append(transform) }
    }

    package func fittingContext(_ isOn: Bool) -> some DynamicProfile {
        configured { $0.fitsContext = $0.fitsContext || isOn }
    }

    /// Names the profile in traces, when its type does not.
    package func named(_ name: String) -> some DynamicProfile { configured { $0.name = name } }

    private func setting<Value>(_ path: WritableKeyPath<ResolvedProfile, Value?>, _ value: Value?)
        -> some DynamicProfile
    {
        configured { $0[keyPath: path] = value ?? $0[keyPath: path] }
    }
}
