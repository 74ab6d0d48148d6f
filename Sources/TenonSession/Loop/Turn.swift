import TenonJSON
import TenonSDK

/// The one tool loop: everything between a prompt and its answer.
final class Turn {
    /// An answer, whole or so far, and what led to it.
    struct Progress: Sendable {
        var text: String = ""
        var entries: [Transcript.Entry] = []
        var usage: LanguageModelSession.Usage = .zero
        var stop: StopReason = .answered
    }

    let session: LanguageModelSession
    let prompt: Transcript.Prompt
    let number: Int
    /// Told of each addition to the answer.
    let observer: (@Sendable (Progress) -> Void)?

    private(set) var profile: ResolvedProfile
    var progress = Progress()
    var ledger = GuardLedger()
    private var hasCalledTool: Bool = false
    /// Whether a request is in progress, when every call in the transcript has its output.
    private(set) var isAwaitingModel: Bool = false

    var guards: LoopGuards { profile.guards ?? session.guards }
    var options: GenerationOptions { prompt.options.falling(backOn: profile.options) }
    var schema: GenerationSchema? { prompt.responseFormat?.schema }

    init(
        session: LanguageModelSession, prompt: Transcript.Prompt, number: Int, observer: (@Sendable (Progress) -> Void)?
    ) {
        self.session = session
        self.prompt = prompt
        self.number = number
        self.observer = observer
        profile = session.resolveProfile()
    }

    nonisolated(nonsending) func run() async throws -> Progress {
        session.update { $0.transcript.append(.prompt(prompt)) }
        try await refreshProfile()
        try await fire(.prompt(prompt))
        var reminder: String?
        while true {
            try await refreshProfile()
            let trip: StopReason? = try checkGuards()
            let round = try Round(
                tools: profile.tools, mode: options.toolCallingMode ?? .allowed, schema: schema,
                hasCalledTool: hasCalledTool,
                isLast: trip != nil)
            isAwaitingModel = true
            let reply: ModelReply? = try await request(round, reminder: reminder.take(), isLast: trip != nil)
            isAwaitingModel = false
            if let trip { return try await finish(reply.flatMap(round.answer) ?? "", reply: reply, stop: trip) }
            // A request that a guard cut short leaves nothing to act on, and the next pass reports the guard.
            guard let reply, !(reply.wasCutOff && ledger.trip(guards) == .tokenBudget) else { continue }
            switch round.judge(reply) {
            case .answer(let text):
                return try await finish(text, reply: reply, stop: reply.wasCutOff ? .length : .answered)
            case .brokenMode(let text):
                ledger.recordBrokenMode()
                reminder = text
            case .calls(let calls) where ledger.admitRound(guards):
                try await recordReasoning(in: reply)
                if round.mode.kind != .required, !reply.text.allSatisfy(\.isWhitespace) {
                    append(.response(reply.response))
                }
                let pending: [PendingCall] = try calls.map { try PendingCall($0, tools: round.tools) }
                hasCalledTool = hasCalledTool || pending.contains { $0.refusal == nil }
                ledger.record(try await dispatch(pending, entryID: reply.callsID))
            case .calls:
                continue
            }
        }
    }

    func append(_ entry: Transcript.Entry) {
        progress.entries.append(entry)
        session.update { $0.transcript.append(entry) }
    }

    nonisolated(nonsending) func fire(_ event: Hook.Event) async throws {
        for hook in profile.hooks { try await HistoryAccess.writing(session) { try await hook.perform(event) } }
    }

    private func checkGuards() throws -> StopReason? {
        guard let reason = ledger.trip(guards) else { return nil }
        session.trace?.record(.guard, reason.rawValue)
        guard guards.policy.takesLastTurn else { throw LoopGuards.Trip(reason: reason) }
        return reason
    }

    private nonisolated(nonsending) func refreshProfile() async throws {
        try checkUndisturbed()
        profile = session.resolveProfile()
        let due: [Activation] = session.adopt(profile)
        for activation in due { await HistoryAccess.writing(session) { await activation.perform() } }
    }

    private func checkUndisturbed() throws {
        try Task.checkCancellation()
        if session.read(\.wasDisturbed) { throw LanguageModelSession.Error.transcriptMutationWhileResponding }
    }

    private nonisolated(nonsending) func recordReasoning(in reply: ModelReply?) async throws {
        guard let reasoning = reply?.reasoning, !reasoning.segments.isEmpty || reasoning.signature != nil else {
            return
        }
        append(.reasoning(reasoning))
        try await fire(.reasoning(reasoning))
    }

    private nonisolated(nonsending) func finish(_ text: String, reply: ModelReply?, stop: StopReason) async throws
        -> Progress
    {
        try await recordReasoning(in: reply)
        var response: Transcript.Response = reply?.response ?? Transcript.Response(segments: [])
        progress.text = text
        progress.stop = stop
        if let schema {
            let content: GeneratedContent = try structure(text, under: schema)
            response.segments = [.structure(.init(schemaName: schema.name, content: content))]
        } else if response.segments.isEmpty || text != response.segments.text {
            response.segments = .init(text: text)
        }
        append(.response(response))
        try await fire(.response(response))
        try checkUndisturbed()
        return progress
    }

    /// Checks a structured answer, since a model may have no mask or one that is wider than the schema.
    private func structure(_ text: String, under schema: GenerationSchema) throws -> GeneratedContent {
        func fault(_ description: String) -> GeneratedContent.ParsingError {
            let trip: LoopGuards.Trip? = progress.stop == .answered ? nil : LoopGuards.Trip(reason: progress.stop)
            return .init(
                rawContent: text, underlyingError: trip,
                debugDescription: description + (trip.map { " \($0.message)" } ?? ""))
        }
        guard let value = try? JSON(parsing: text) else { throw fault("The answer is not a whole JSON value.") }
        if let faults = try schema.faults(in: value) { throw fault("The answer breaks its schema. \(faults)") }
        return GeneratedContent(exactly: value)
    }
}
