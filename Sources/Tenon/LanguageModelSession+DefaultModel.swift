public import TenonSession

extension LanguageModelSession {
    /// Starts a conversation with the local model.
    public convenience init(
        model: SystemLanguageModel = .default, tools: [any Tool] = [], instructions: Instructions? = nil
    ) {
        self.init(model: model.opaque, tools: tools, instructions: instructions)
    }

    /// Starts a conversation with the local model, under instructions in plain text.
    @_disfavoredOverload
    public convenience init(model: SystemLanguageModel = .default, tools: [any Tool] = [], instructions: String?) {
        self.init(model: model, tools: tools, instructions: instructions.map { Instructions($0) })
    }

    /// Starts a conversation with the local model, under built instructions.
    public convenience init<Failure>(
        model: SystemLanguageModel = .default, tools: [any Tool] = [],
        @InstructionsBuilder instructions: () throws(Failure) -> Instructions
    ) throws(Failure) {
        self.init(model: model, tools: tools, instructions: try instructions())
    }

    /// Continues a conversation with the local model.
    public convenience init(model: SystemLanguageModel = .default, tools: [any Tool] = [], transcript: Transcript) {
        self.init(model: model.opaque, tools: tools, transcript: transcript)
    }

    /// Starts or continues a conversation with the local model, under instructions that may change.
    public convenience init(
        dynamicInstructions: sending some DynamicInstructions,
        history: some Collection<Transcript.Entry> = [Transcript.Entry]()
    ) {
        self.init(model: SystemLanguageModel.default, dynamicInstructions: dynamicInstructions, history: history)
    }

    /// Starts or continues a conversation under a profile, which has the local model unless it sets another.
    public convenience init(
        profile: sending some DynamicProfile, history: some Collection<Transcript.Entry> = [Transcript.Entry]()
    ) {
        self.init(profile: profile, defaultModel: SystemLanguageModel.default, history: Array(history))
    }
}

extension SystemLanguageModel {
    /// Selects the initializers that take any model, where the model's own type would select the ones above again.
    fileprivate var opaque: some LanguageModel { self }
}
