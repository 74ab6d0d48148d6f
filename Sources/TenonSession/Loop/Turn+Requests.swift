import TenonSDK

extension Turn {
    /// The most that the last request may take once a guard has tripped.
    private static let lastRequest: (tokens: Int, time: Duration) = (256, .seconds(60))

    /// Tool outputs are not shortened below this to make a request fit.
    private static let shortestOutput: Int = 200

    /// Asks the model, and returns `nil` if the deadline passes first.
    nonisolated(nonsending) func request(_ round: Round, reminder: String?, isLast: Bool) async throws -> ModelReply? {
        var transcript: Transcript = session.transcript
        var history = Array(transcript.history)
        for transform in profile.transforms { history = try await transform(history, profile.model) }
        let ending: [Transcript.Entry] = reminder.map { [.prompt(.init(segments: .init(text: $0)))] } ?? []

        // A request that overflows the context is tried with fewer turns, if the profile allows, then shorter outputs.
        var windows: [ArraySlice<Transcript.Entry>] = profile.fitsContext ? history.shrinkingWindows : [history[...]]
        var limit: Int = guards.maximumOutputLength
        while true {
            transcript.history = Transcript.HistoryView(windows[0].map { $0.shorteningOutput(to: limit) } + ending)
            do {
                return try await send(
                    makeRequest(transcript, round: round, isLast: isLast), round: round, isLast: isLast)
            } catch LanguageModelError.contextSizeExceeded where windows.count > 1 {
                windows.removeFirst()
            } catch LanguageModelError.contextSizeExceeded(let details) {
                limit = min(limit, windows[0].map(\.outputLength).max() ?? 0) / 2
                guard limit >= Self.shortestOutput else { throw LanguageModelError.contextSizeExceeded(details) }
            }
        }
    }

    private func makeRequest(_ transcript: Transcript, round: Round, isLast: Bool)
        -> LanguageModelExecutorGenerationRequest
    {
        var options: GenerationOptions = options
        options.toolCallingMode = round.mode
        if isLast, schema == nil {
            options.maximumResponseTokens = min(options.maximumResponseTokens ?? .max, Self.lastRequest.tokens)
        }
        var context: ContextOptions = prompt.contextOptions
        context.reasoningLevel = context.reasoningLevel ?? profile.reasoningLevel
        return LanguageModelExecutorGenerationRequest(
            transcript: transcript, enabledTools: round.definitions, schema: schema, generationOptions: options,
            contextOptions: context, metadata: prompt.metadata)
    }

    private nonisolated(nonsending) func send(
        _ request: LanguageModelExecutorGenerationRequest, round: Round, isLast: Bool
    ) async throws -> ModelReply? {
        let start: ContinuousClock.Instant = .now
        let deadline: ContinuousClock.Instant =
            isLast ? start + min(guards.deadline, Self.lastRequest.time) : ledger.deadline(guards)
        let budget: Int? = isLast ? nil : guards.tokenBudget - ledger.generatedTokens
        let generation = Task { [model = profile.model, observer, progress] in
            try await model.reply(to: request, tokenBudget: budget) { reply in
                guard let observer, let text = round.answer(in: reply), !text.isEmpty, !Task.isCancelled else { return }
                var snapshot: Progress = progress
                snapshot.text = text
                snapshot.usage.add(reply.usage)
                observer(snapshot)
            }
        }
        let outcome: ModelReply?
        do {
            outcome = try await generation.value(by: deadline)
        } catch {
            session.trace?.recordFailedRequest(error.message, since: start)
            throw error
        }
        guard let reply = outcome else {
            session.trace?.recordFailedRequest(LoopGuards.Trip(reason: .deadline).message, since: start)
            return nil
        }
        progress.usage.add(reply.usage)
        ledger.generatedTokens += reply.usage.output.totalTokenCount
        session.update { $0.usage.add(reply.usage) }
        session.trace?.record(request, model: profile.model, usage: reply.usage, since: start, in: session)
        return reply
    }
}

extension Transcript.Entry {
    fileprivate var outputLength: Int { if case .toolOutput = self { text.unicodeScalars.count } else { 0 } }

    /// Keeps the beginning and end of a long tool output, and says what is missing between them.
    package func shorteningOutput(to limit: Int) -> Self {
        let (length, limit) = (outputLength, max(limit, 0))
        guard length > limit else { return self }
        let scalars: String.UnicodeScalarView = text.unicodeScalars
        let (head, tail) = (String(scalars.prefix(limit - limit / 4)), String(scalars.suffix(limit / 4)))
        return replacingSegments(with: .init(text: "\(head)\n[… \(length - limit) characters left out …]\n\(tail)"))
    }
}
