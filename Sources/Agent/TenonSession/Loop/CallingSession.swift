import TenonSDK
import TenonSupport

/// The session whose tool is running, as that tool sees it: it shares its properties and starts child sessions.
package struct CallingSession: Sendable {
    /// How deep child sessions may nest.
    package static let maximumDepth: Int = 3

    @TaskLocal package static var current: CallingSession?

    private let identity: ToolEnvironment.SessionIdentity
    private let properties: SessionPropertyValues
    private let trace: Trace?
    private let model: any LanguageModel
    private let guards: LoopGuards
    private let looksUp: Bool
    private let depth: Int
    let approver: LanguageModelSession.Approver?
    private let turn: Int
    private let profileName: String
    /// The identifier of the call that is running.
    private var callID: String = ""
    private let log: TurnLog
    /// Records that a call, and each that led to it from a parent session, is about to run.
    private var willRun: @Sendable (_ changesState: Bool) async throws -> Void

    init(_ session: LanguageModelSession, model: any LanguageModel, guards: LoopGuards, turn: Int, log: TurnLog) {
        identity = session.identity
        properties = session.properties
        trace = session.trace
        depth = session.depth
        looksUp = session.looksUp
        approver = session.approver
        profileName = session.read(\.profileName)
        willRun = Self.current?.willRun ?? { @Sendable _ in }
        self.model = model
        self.guards = guards
        self.turn = turn
        self.log = log
    }

    /// Runs the turn's call at a position, with this as its session.
    func run(_ checked: CheckedCall, at position: Int) async throws -> Transcript.ToolOutput {
        var caller = self
        // A call whose child session changes something must not be run again either.
        caller.willRun = { [log, willRun] changesState in
            guard changesState || !log.calls[position].wasStarted else { return }
            try await willRun(changesState)
            try await log.record(.started(call: position, changesState: changesState))
        }
        let change = change(checked, at: position, outcome: .unknown)
        caller.callID = change.id
        var services = caller.services
        services.plan = log.calls[position].preview?.plan?.json
        services.keepUndo = { [log] record in
            if log.state?.recordedChange(change.id) == nil { try await log.record(change) }
            try await log.keep(undoRecord: record, for: change.id)
        }
        let environment = ToolEnvironment(session: identity, turn: turn, request: services.serve)

        try Task.checkCancellation()
        if checked.changesState { try await log.record(change) }
        try await caller.willRun(checked.changesState)
        let start = ContinuousClock.now
        do {
            let output = try await Self.$current.withValue(caller) {
                try await ToolEnvironment.$current.withValue(environment, operation: checked.run)
            }
            trace?.record(checked.call, of: checked.tool, output: output, since: start)
            return output
        } catch {
            trace?.record(checked.call, of: checked.tool, output: checked.call.failure(error.message), since: start)
            throw error
        }
    }

    /// Runs a lookup, which is in no journal until it has found something. One that fails or finds nothing gives `nil`.
    func lookUp(_ checked: CheckedCall) async -> Transcript.ToolOutput? {
        let environment = ToolEnvironment(
            session: identity, turn: turn, request: HostServices(properties: properties).serve)
        let start = ContinuousClock.now
        let output: Transcript.ToolOutput
        do {
            output = try await ToolEnvironment.$current.withValue(environment, operation: checked.run)
        } catch {
            output = checked.call.failure(error.message)
        }
        trace?.record(checked.call, of: checked.tool, output: output, since: start)
        return output.isFailure || output.description.allSatisfy(\.isWhitespace) ? nil : output
    }

    /// What a call would do. It is worked out once and recorded, so that the call gets the plan that the user saw.
    func preview(_ checked: CheckedCall, at position: Int, by deadline: ContinuousClock.Instant) async throws
        -> ToolPreview?
    {
        if let preview = log.calls[position].preview { return preview }
        var caller = self
        caller.callID = log.calls[position].id
        let environment = ToolEnvironment(session: identity, turn: turn, request: caller.services.serve)
        let result = try await withDeadline(deadline) {
            try await ToolEnvironment.$current.withValue(environment, operation: checked.preview)
        }
        guard let result else { throw ToolFailure("The deadline passed before the tool ran.") }
        if let preview = result { try await log.record(.previewed(call: position, preview)) }
        return result
    }

    func change(_ checked: CheckedCall, at position: Int, outcome: ToolChange.Outcome, reason: String? = nil)
        -> ToolChange
    {
        ToolChange(of: log.calls[position], tool: checked.tool, profile: profileName, outcome: outcome, reason: reason)
    }

    private var services: HostServices {
        var services = HostServices(properties: properties, callID: callID, ask: wholeAnswer)
        services.prompt = log.state?.prompt.segments.text
        return services
    }

    /// Puts a question to a new session that sees nothing of this one, and has the same model and guards by default.
    package func ask(_ question: String, of profile: sending some LanguageModelSession.DynamicProfile) async throws
        -> String
    {
        try await respond(to: question, as: profile).content
    }

    /// A tool may act on the answer unread, so a part of one must not pass for all of it.
    @Sendable private func wholeAnswer(to question: String, instructions: String?, limit: Int?) async throws -> String {
        try await Self.$current.withValue(self) {
            let response = try await respond(
                to: question,
                as: LanguageModelSession.Profile { instructions.map { Instructions($0) } }.maximumResponseTokens(limit))
            guard response.stop == .answered else {
                throw ToolFailure("The model's reply was cut off. \(LoopGuards.Trip(reason: response.stop).message)")
            }
            return response.content
        }
    }

    private func respond(to question: String, as profile: sending some LanguageModelSession.DynamicProfile) async throws
        -> LanguageModelSession.Response<String>
    {
        guard depth < Self.maximumDepth else {
            throw ToolFailure("Consultations are already nested \(Self.maximumDepth) deep. Answer without another.")
        }
        let child = LanguageModelSession(profile: profile, defaultModel: model, depth: depth + 1)
        child.guards = guards
        child.guards.policy = .answer
        child.looksUp = looksUp
        child.trace = trace
        child.update { $0.parent = TurnLog.Parent(log: log, call: callID) }
        child.approver = approver.map { approver in
            { @Sendable call in
                let approval = try await approver(call)
                return approval == .pause
                    ? .deny("This call needs approval, which a consulted agent cannot wait for.") : approval
            }
        }
        return try await child.respond(to: question)
    }
}
