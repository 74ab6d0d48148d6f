package import TenonSDK

extension LanguageModelSession {
    /// The session's permission to run one turn, and what to go back to if it fails.
    struct Claim: Sendable {
        let turn: Int
        let transcript: Transcript
        let resumption: Resumption?
    }

    nonisolated(nonsending) func answer<Content: Generable>(_ prompt: Transcript.Prompt) async throws -> Response<
        Content
    > {
        try await run(prompt, under: claim()) { try Response($0, prompt: prompt, id: GenerationID()) }
    }

    /// Answers a prompt that is already an entry, and tells `onAnswer` of the answer so far.
    package nonisolated(nonsending) func respond(
        to prompt: Transcript.Prompt, onAnswer: @escaping @Sendable (String) -> Void
    ) async throws -> Response<GeneratedContent> {
        try await run(
            prompt, under: claim(), observer: { onAnswer($0.text) },
            reading: { try Response($0, prompt: prompt, id: GenerationID()) })
    }

    /// Takes the first step of a turn on a prompt, and neither runs its calls nor changes the transcript.
    package func firstStep(answering prompt: String) async throws -> Step.Result {
        let profile = resolveProfile()
        var transcript = transcript
        transcript.adoptInstructions(of: profile)
        transcript.append(.prompt(.init(segments: .init(text: prompt))))
        var step = try Step(model: profile.model, tools: profile.tools, options: profile.options)
        step.contextOptions.reasoningLevel = profile.reasoningLevel
        step.tokenBudget = (profile.guards ?? guards).tokenBudget
        return try await step.run(continuing: transcript, trace: trace?.recorder(for: identity))
    }

    func claim(_ resumption: Resumption? = nil) throws -> Claim {
        try update { state in
            guard !state.isResponding else { throw Error.concurrentRequests }
            state.isResponding = true
            state.wasDisturbed = false
            state.turnCount += 1
            if let resumption {
                state.transcript.removeLastTurn(if: resumption.turn)
            } else if state.journal != nil {
                state.transcript = state.transcript.settling(state.unfinishedTurn)
            }
            state.unfinishedTurn = nil
            return Claim(turn: state.turnCount, transcript: state.transcript, resumption: resumption)
        }
    }

    /// Runs a turn and gives up the claim. If the turn fails and `salvage` has an entry, that ends the turn instead.
    nonisolated(nonsending) func run<Result>(
        _ prompt: Transcript.Prompt, under claim: Claim, observer: (@Sendable (Turn.Progress) -> Void)? = nil,
        salvage: () -> Transcript.Entry? = { nil }, reading read: (Turn.Progress) throws -> Result
    ) async throws -> Result {
        let log = TurnLog(prompt: prompt, state: claim.resumption?.turn, of: self)
        defer { update { ($0.isResponding, $0.unfinishedTurn) = (false, log.close()) } }
        let turn = Turn(session: self, prompt: prompt, number: claim.turn, log: log, observer: observer)
        do {
            var progress = try await SessionPropertyValues.$current.withValue(properties) {
                try await turn.run(claim.resumption)
            }
            progress.changes = log.state?.changes ?? []
            let result = try read(progress)
            try await log.answer(with: turn.unrecorded)
            return result
        } catch {
            if let partial = salvage(), turn.isAwaitingModel {
                update { $0.transcript.append(partial) }
                try? await log.answer(with: [partial])
            } else if (turn.profile.errorPolicy ?? transcriptErrorHandlingPolicy)?.preserves != true {
                update { $0.transcript = claim.transcript }
            }
            throw error
        }
    }

    /// Makes a profile the current one, and returns the hooks that the change calls for, in order.
    func adopt(_ profile: ResolvedProfile) -> [Activation] {
        let identity = profile.identity
        let name = profile.name
        let current = profile.activations
        let (previous, isSwitch): ([Activation], Bool) = update { state in
            defer { (state.activations, state.profileIdentity, state.profileName) = (current, identity, name) }
            state.transcript.adoptInstructions(of: profile)
            return (state.activations, state.profileIdentity != identity || state.profileName != name)
        }
        if isSwitch { trace?.record(.profile, profile.name) }
        return previous.filter { old in old.moment == .deactivate && !current.contains { $0.identity == old.identity } }
            + current.filter { new in new.moment == .activate && !previous.contains { $0.identity == new.identity } }
    }
}

extension Transcript {
    /// Brings the instructions entry into line with a profile, and leaves it alone where nothing has changed.
    mutating func adoptInstructions(of profile: ResolvedProfile) {
        var entry = instructions ?? Instructions(segments: [], toolDefinitions: [])
        if let segments = profile.instructions, segments.text != entry.segments.text { entry.segments = segments }
        entry.toolDefinitions = profile.tools.filter { !($0 is FinalAnswerTool) }.map { ToolDefinition(tool: $0) }
        instructions = entry.segments.isEmpty && entry.toolDefinitions.isEmpty ? nil : entry
    }
}

extension Transcript.Prompt {
    init(
        _ prompt: some PromptRepresentable, schema: GenerationSchema? = nil, includeSchema: Bool? = nil,
        options: GenerationOptions, context: ContextOptions, metadata: [String: any ConvertibleToGeneratedContent]
    ) {
        self.init(
            metadata: metadata, segments: .init(prompt.promptRepresentation.parts), options: options,
            responseFormat: schema.map(Transcript.ResponseFormat.init), contextOptions: context)
        contextOptions.includeSchemaInPrompt = context.includeSchemaInPrompt ?? includeSchema
    }
}
