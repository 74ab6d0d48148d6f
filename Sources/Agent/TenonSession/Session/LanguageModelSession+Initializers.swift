public import TenonSDK

extension LanguageModelSession {
    /// Starts a conversation.
    public convenience init(model: some LanguageModel, tools: [any Tool] = [], instructions: Instructions? = nil) {
        var transcript = Transcript()
        transcript.adoptInstructions(
            of: ResolvedProfile(model: model, instructions: instructions.map { .init($0.parts) }, tools: tools))
        self.init(model: model, tools: tools, transcript: transcript)
    }

    /// Starts a conversation with instructions in plain text.
    @_disfavoredOverload
    public convenience init(model: some LanguageModel, tools: [any Tool] = [], instructions: String?) {
        self.init(model: model, tools: tools, instructions: instructions.map { Instructions($0) })
    }

    /// Starts a conversation with built instructions.
    public convenience init<Failure>(
        model: some LanguageModel, tools: [any Tool] = [],
        @InstructionsBuilder instructions: () throws(Failure) -> Instructions
    ) throws(Failure) {
        self.init(model: model, tools: tools, instructions: try instructions())
    }

    /// Continues a conversation, under the instructions that its transcript holds.
    public convenience init(model: some LanguageModel, tools: [any Tool] = [], transcript: Transcript) {
        self.init(transcript: transcript) { ResolvedProfile(model: model, tools: tools) }
    }

    /// Starts or continues a conversation whose instructions and tools are worked out before every request.
    public convenience init(
        model: some LanguageModel, dynamicInstructions: sending some DynamicInstructions,
        history: some Collection<Transcript.Entry> = [Transcript.Entry]()
    ) {
        self.init(profile: Profile { dynamicInstructions }, defaultModel: model, history: Array(history))
    }

    package convenience init(
        profile: some DynamicProfile, defaultModel: any LanguageModel, history: [Transcript.Entry] = [], depth: Int = 0
    ) {
        self.init(transcript: Transcript(entries: history), depth: depth) {
            var resolved = ResolvedProfile(model: defaultModel)
            profile.resolveProfile(into: &resolved)
            return resolved
        }
    }
}
