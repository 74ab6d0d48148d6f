import TenonSDK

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
    private let depth: Int

    init(_ session: LanguageModelSession, model: any LanguageModel, guards: LoopGuards) {
        identity = session.identity
        properties = session.properties
        trace = session.trace
        depth = session.depth
        self.model = model
        self.guards = guards
    }

    /// Runs a call with this as its session.
    func run(_ call: CheckedCall, inTurn turn: Int) async throws -> Transcript.ToolOutput {
        let services = HostServices(properties: properties) { prompt, instructions in
            try await ask(prompt, of: LanguageModelSession.Profile { instructions.map { Instructions($0) } })
        }
        let environment = ToolEnvironment(session: identity, turn: turn, request: services.serve)
        return try await Self.$current.withValue(self) {
            try await ToolEnvironment.$current.withValue(environment, operation: call.run)
        }
    }

    /// Puts a question to a new session that sees nothing of this one, and has the same model and guards by default.
    package func ask(_ question: String, of profile: sending some LanguageModelSession.DynamicProfile) async throws
        -> String
    {
        guard depth < Self.maximumDepth else {
            throw ToolFailure("Consultations are already nested \(Self.maximumDepth) deep. Answer without another.")
        }
        let child = LanguageModelSession(profile: profile, defaultModel: model, depth: depth + 1)
        child.guards = guards
        child.guards.policy = .answer
        child.trace = trace
        return try await child.respond(to: question).content
    }
}
