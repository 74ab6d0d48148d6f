import TenonJSON
package import TenonSDK
import TenonSchema
import TenonSupport

/// The one tool loop: everything between a prompt and its answer.
final class Turn {
    /// An answer, whole or so far, and what led to it.
    struct Progress: Sendable {
        var text: String = ""
        var entries: [Transcript.Entry] = []
        var changes: [ToolChange] = []
        var usage: LanguageModelSession.Usage = .zero
        var stop: StopReason = .answered
        var unsupported: [String] = []
        /// Whether the user asked for a change, and no call tried to make one.
        var leftChangeUntried: Bool = false
    }

    /// The most that the last request may take once a guard has tripped.
    private static let lastRequest: (tokens: Int, time: Duration) = (256, .seconds(60))

    private(set) var profile: ResolvedProfile
    /// Whether a request is in progress, when every call in the transcript has its output.
    private(set) var isAwaitingModel: Bool = false

    /// What the model has written since the log was last told.
    private(set) var unrecorded: [Transcript.Entry] = []

    private let session: LanguageModelSession
    private let log: TurnLog
    private let prompt: Transcript.Prompt
    private let number: Int
    /// Told of each addition to the answer.
    private let observer: (@Sendable (Progress) -> Void)?
    private var progress: Progress = Progress()
    private var ledger: GuardLedger = GuardLedger()
    private var review: Review = Review()
    private let judge: Judge
    /// The tools that have had their chance to look the message up. A hand-over may bring others.
    private var lookedUp: Set<String> = []
    private var hasCalledTool: Bool = false
    /// Whether the answer should rest on a result, so that its figures are checked.
    private var needsSources: Bool = false

    private var guards: LoopGuards { profile.guards ?? session.guards }
    private var schema: GenerationSchema? { prompt.responseFormat?.schema }

    init(
        session: LanguageModelSession, prompt: Transcript.Prompt, number: Int, log: TurnLog,
        observer: (@Sendable (Progress) -> Void)?
    ) {
        self.session = session
        self.prompt = prompt
        self.number = number
        self.log = log
        self.observer = observer
        profile = session.resolveProfile()
        judge = Judge(model: profile.model, trace: session.trace)
    }

    nonisolated(nonsending) func run(_ resumption: Resumption?) async throws -> Progress {
        if resumption == nil { try await log.begin() }
        session.update { $0.transcript.append(.prompt(prompt)) }
        try await refreshProfile()
        if let resumption, !resumption.turn.calls.isEmpty {
            try await catchUp(with: resumption)
        } else {
            try await fire(.prompt(prompt))
        }
        var objection: Objection?
        if !log.calls.isEmpty { lookedUp = Set(profile.tools.map(\.name)) }
        while true {
            try await refreshProfile()
            // The step keeps this profile, so a hook that a lookup sets off cannot lift required mode.
            try await lookUp()
            let trip = try checkGuards()
            var step = try makeStep(isLast: trip != nil, pausing: objection?.pausedTools ?? [])
            step.objection = trip == nil ? objection.take() : nil
            let result = try await take(step, isLast: trip != nil)
            if let trip {
                return try await finish(
                    result.flatMap { step.answer(in: $0.reply) } ?? "", reply: result?.reply, stop: trip)
            }
            // A request that a guard cut short leaves nothing to act on, and the next pass reports the guard.
            guard let result, !(result.reply.wasCutOff && ledger.trip(guards) == .tokenBudget) else { continue }
            objection = try await check(result, of: step)
            guard objection == nil else { continue }
            let reply = result.reply
            switch result.outcome {
            case .answer(let text):
                return try await finish(text, reply: reply, stop: reply.wasCutOff ? .length : .answered)
            case .brokenMode(let reminder):
                ledger.recordBrokenMode()
                objection = reminder
            case .calls(let written):
                let calls = review.refusingWithheld(written)
                guard ledger.admitRound(guards) else { continue }
                try await recordReasoning(in: reply)
                if !step.isRequired, !reply.text.allSatisfy(\.isWhitespace) { append(.response(reply.response)) }
                hasCalledTool = hasCalledTool || calls.contains { $0.refusal == nil }
                append(.toolCalls(.init(id: reply.callsID, calls.map(\.call))))
                try await log.record(.added(exchange(&unrecorded, with: [])))
                try await dispatch(calls)
            }
        }
    }

    /// Takes up what an earlier process did, and runs the rest of the round in which it stopped.
    private nonisolated(nonsending) func catchUp(with resumption: Resumption) async throws {
        let state = resumption.turn
        guard let last = state.rounds.last else { return }
        for entry in state.entries.dropFirst().dropLast(last.count) { append(entry) }
        unrecorded = []
        hasCalledTool = state.calls.contains { !$0.toolCall.isLookup }
        needsSources = true
        for round in state.rounds where !state.calls[round].allSatisfy(\.toolCall.isLookup) {
            _ = ledger.admitRound(guards)
            if round != last { ledger.record(state.calls[round].map { ($0.toolCall, $0.lastWord) }) }
        }

        let tools = try makeStep(isLast: false).tools
        let waiting = state.calls[last].filter { $0.output == nil && !$0.isOutcomeUnknown }
        if let lost = waiting.first(where: { call in !tools.contains { $0.name == call.toolCall.toolName } }),
            lost.awaitsApproval || lost.isApproved
        {
            throw TenonError(
                .invalidInput,
                "The turn stopped at a call of \(lost.toolCall.toolName), which is not among the tools now. Resume with that tool."
            )
        }
        try await dispatch(state.calls[last].map { try CheckedCall($0.toolCall, tools: tools) }, resuming: resumption)
    }

    // MARK: Between steps

    private nonisolated(nonsending) func refreshProfile() async throws {
        try checkUndisturbed()
        profile = session.resolveProfile()
        for activation in session.adopt(profile) { await HistoryAccess.writing(session) { await activation.perform() } }
    }

    private func checkUndisturbed() throws {
        try Task.checkCancellation()
        if session.read(\.wasDisturbed) { throw LanguageModelSession.Error.transcriptMutationWhileResponding }
    }

    /// The guard that has tripped, if the policy is to answer regardless. Otherwise it is thrown.
    private func checkGuards() throws -> StopReason? {
        guard let reason = ledger.trip(guards) else { return nil }
        session.trace?.record(.guard, reason.rawValue)
        guard guards.policy.takesLastTurn else { throw LoopGuards.Trip(reason: reason) }
        return reason
    }

    private func append(_ entry: Transcript.Entry) {
        if case .toolOutput = entry {} else { unrecorded.append(entry) }
        progress.entries.append(entry)
        session.update { $0.transcript.append(entry) }
    }

    private nonisolated(nonsending) func fire(_ event: Hook.Event) async throws {
        try await GuardLedger.$outerDeadline.withValue(ledger.deadline(guards)) {
            for hook in profile.hooks { try await HistoryAccess.writing(session) { try await hook.perform(event) } }
        }
    }

    // MARK: Asking the model

    private func makeStep(isLast: Bool, pausing paused: Set<String> = []) throws -> Step {
        var options = prompt.options.falling(backOn: profile.options)
        if isLast, schema == nil {
            options.maximumResponseTokens = min(options.maximumResponseTokens ?? .max, Self.lastRequest.tokens)
        }
        let mayFinish = hasCalledTool && profile.tools.contains { $0 is FinalAnswerTool }
        var step = try Step(
            model: profile.model, tools: profile.tools, options: options, schema: schema,
            ending: isLast ? .forced : mayFinish ? .allowed : .forbidden,
            withholding: paused.union(review.withheld.keys))
        step.contextOptions = prompt.contextOptions
        step.contextOptions.reasoningLevel = prompt.contextOptions.reasoningLevel ?? profile.reasoningLevel
        step.metadata = prompt.metadata
        if !isLast { step.tokenBudget = guards.tokenBudget - ledger.generatedTokens }
        return step
    }

    /// Takes a step on as much of the history as fits, and returns `nil` if the deadline passes first.
    private nonisolated(nonsending) func take(_ step: Step, isLast: Bool) async throws -> Step.Result? {
        isAwaitingModel = true
        var transcript = session.transcript
        var fitter = ContextFitter(
            try await visibleHistory(), mayDropTurns: profile.fitsContext, outputLimit: guards.maximumOutputLength,
            wholeTools: Set(profile.tools.filter { $0 is any InstructingTool }.map(\.name)))
        while true {
            transcript.history = Transcript.HistoryView(fitter.history)
            do {
                let deadline = isLast ? .now + min(guards.deadline, Self.lastRequest.time) : ledger.deadline(guards)
                let result = try await send(step, transcript, by: deadline)
                isAwaitingModel = false
                return result
            } catch LanguageModelError.contextSizeExceeded(let details) {
                guard fitter.shrink() else { throw LanguageModelError.contextSizeExceeded(details) }
            }
        }
    }

    private nonisolated(nonsending) func visibleHistory() async throws -> [Transcript.Entry] {
        var history = Array(session.transcript.history)
        for transform in profile.transforms { history = try await transform(history, profile.model) }
        return history
    }

    private nonisolated(nonsending) func send(
        _ step: Step, _ transcript: Transcript, by deadline: ContinuousClock.Instant
    )
        async throws -> Step.Result?
    {
        let start = ContinuousClock.now
        let trace = session.trace?.recorder(for: session.identity)
        let result = try await withDeadline(deadline) { [observer, progress] in
            try await step.run(continuing: transcript, trace: trace) { reply in
                guard let observer, let text = step.answer(in: reply), !text.isEmpty, !Task.isCancelled else { return }
                var snapshot = progress
                snapshot.text = text
                snapshot.usage.add(reply.usage)
                observer(snapshot)
            }
        }
        guard let usage = result?.reply.usage else {
            trace?.recordFailure(LoopGuards.Trip(reason: .deadline).message, since: start)
            return nil
        }
        spend(usage)
        return result
    }

    private func spend(_ usage: LanguageModelSession.Usage) {
        progress.usage.add(usage)
        ledger.generatedTokens += usage.output.totalTokenCount
        session.update { $0.usage.add(usage) }
    }

    /// Puts a reply through the checks. Once the rounds are spent it stands, since no call could improve on it.
    private nonisolated(nonsending) func check(_ result: Step.Result, of step: Step) async throws -> Objection? {
        (judge.model, judge.deadline) = (profile.model, ledger.deadline(guards))
        defer { spend(exchange(&judge.usage, with: .zero)) }
        var proposal = Proposal(result, of: step, guards: guards)
        proposal.exchanges = progress.entries.completedCalls
        proposal.judge = judge
        if case .answer(let text) = result.outcome {
            proposal.unsupportedFigures = unsupportedFigures(in: text)
            progress.leftChangeUntried = try await OwedChangeCheck.isOwed(after: proposal)
        }
        guard ledger.hasRoundLeft(guards), let objection = try await review.objection(to: proposal) else { return nil }
        progress.leftChangeUntried = false
        session.trace?.record(
            .guard, "sent back for \(objection.subject)", details: ["objection": .string(objection.message)])
        return objection
    }

    private nonisolated(nonsending) func recordReasoning(in reply: ModelReply?) async throws {
        guard let reasoning = reply?.reasoning, !reasoning.segments.isEmpty || reasoning.signature != nil else {
            return
        }
        append(.reasoning(reasoning))
        try await fire(.reasoning(reasoning))
    }

    // MARK: Running calls

    /// Calls each new lookup with the user's message, and adds those that find something to the transcript.
    private nonisolated(nonsending) func lookUp() async throws {
        let tools = profile.tools.filter { $0.sourceTraits.isLookup && !lookedUp.contains($0.name) }
        guard !tools.isEmpty, session.looksUp,
            prompt.options.falling(backOn: profile.options).toolCallingMode?.kind != .disallowed
        else { return }
        let caller = CallingSession(session, model: profile.model, guards: guards, turn: number, log: log)
        // The model sees a lookup's arguments, so they have nothing that a transform hides from it.
        let query = prompt.query(after: prompt.mayBeFollowUp ? try await visibleHistory() : [])
        lookedUp.formUnion(tools.map(\.name))
        for lookup in try tools.compactMap({ try CheckedCall(lookingUp: query, with: $0) }) {
            let checked = try await announce(lookup)
            guard let output = try await withDeadline(ledger.deadline(guards), { await caller.lookUp(checked) }) ?? nil
            else { continue }
            append(.toolCalls(.init([checked.call])))
            try await log.record(.added(exchange(&unrecorded, with: [])))
            try await log.finish(log.calls.count - 1, with: output)
            append(.toolOutput(output))
            needsSources = true
            try await fire(.toolOutput(checked.call, output))
        }
    }

    /// Runs the log's last round of calls, and adds their outputs to the transcript in the order written.
    private nonisolated(nonsending) func dispatch(_ calls: [CheckedCall], resuming resumption: Resumption? = nil)
        async throws
    {
        let positions = log.calls.indices.suffix(calls.count)
        let pending = positions.filter { log.calls[$0].output == nil }
        let caller = CallingSession(session, model: profile.model, guards: guards, turn: number, log: log)
        let admission = Admission(log: log, session: caller, deadline: ledger.deadline(guards), resumption: resumption)
        var calls = calls
        for (index, position) in positions.enumerated() where pending.contains(position) {
            calls[index] = try await announce(calls[index])
            guard let refusal = try await admission.refusal(of: calls[index], at: position) else { continue }
            let output = calls[index].call.failure(refusal)
            try await log.finish(position, with: output)
            session.trace?.record(calls[index].call, of: nil, output: output, since: .now)
        }

        let round = Round(calls, at: positions, of: caller, log: log, deadline: ledger.deadline(guards))
        defer { round.cancel() }
        var finished: [(call: Transcript.ToolCall, output: Transcript.ToolOutput)] = []
        for (index, position) in positions.enumerated() {
            let output = try await round.output(at: index)
            append(.toolOutput(output))
            finished.append((calls[index].call, output))
            if pending.contains(position) { try await fire(.toolOutput(calls[index].call, output)) }
        }
        ledger.record(finished)
    }

    /// Lets the hooks see a call, and refuse it.
    private nonisolated(nonsending) func announce(_ checked: CheckedCall) async throws -> CheckedCall {
        var checked = checked
        do {
            try await fire(.toolCall(checked.call))
        } catch let failure as ToolFailure {
            checked.refusal = checked.refusal ?? failure.message
        } catch {
            throw checked.tool.map { LanguageModelSession.ToolCallError(tool: $0, underlyingError: error) } ?? error
        }
        return checked
    }

    // MARK: Ending

    private func unsupportedFigures(in text: String) -> [String] {
        Grounding(transcript: session.transcript, prompt: prompt, involvesTools: hasCalledTool || needsSources)
            .unsupportedFigures(in: text)
    }

    private nonisolated(nonsending) func finish(_ text: String, reply: ModelReply?, stop: StopReason) async throws
        -> Progress
    {
        try await recordReasoning(in: reply)
        var response = reply?.response ?? Transcript.Response(segments: [])
        progress.text = text
        progress.stop = stop
        progress.unsupported = unsupportedFigures(in: text)
        if !progress.unsupported.isEmpty {
            session.trace?.record(
                .guard, "answered, although no source has \(progress.unsupported.joined(separator: ", "))")
        }
        if let schema {
            let content = try GeneratedContent(answer: text, under: schema, stop: stop)
            response.segments = [.structure(.init(schemaName: schema.name, content: content))]
        } else if response.segments.isEmpty || text != response.segments.text {
            response.segments = .init(text: text)
        }
        append(.response(response))
        try await fire(.response(response))
        try checkUndisturbed()
        return progress
    }
}

extension GeneratedContent {
    /// Reads a structured answer and checks it, since a model may have no mask or one that is wider than the schema.
    package init(answer text: String, under schema: GenerationSchema, stop: StopReason) throws {
        func fault(_ description: String) -> ParsingError {
            let trip = stop == .answered ? nil : LoopGuards.Trip(reason: stop)
            return ParsingError(
                rawContent: text, underlyingError: trip,
                debugDescription: description + (trip.map { " \($0.message)" } ?? ""))
        }
        guard let value = try? JSON(parsing: text) else { throw fault("The answer is not a whole JSON value.") }
        if let faults = try schema.compiled().faults(in: value) {
            throw fault("The answer breaks its schema. \(faults)")
        }
        self.init(exactly: value)
    }
}
