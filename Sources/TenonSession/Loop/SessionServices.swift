import TenonJSON
import TenonSDK
import TenonSupport

/// What a session does for its tools: it shares its properties and starts child sessions.
package struct SessionServices: Sendable {
    /// How deep child sessions may nest.
    package static let maximumDepth: Int = 3

    /// The services of the session whose tool is running on this task.
    @TaskLocal package static var current: SessionServices?

    private let identity: ToolEnvironment.SessionIdentity
    private let properties: SessionPropertyValues
    private let trace: Trace?
    private let model: any LanguageModel
    private let guards: LoopGuards
    private let depth: Int

    init(session: LanguageModelSession, model: any LanguageModel, guards: LoopGuards) {
        identity = session.identity
        properties = session.properties
        trace = session.trace
        depth = session.depth
        self.model = model
        self.guards = guards
    }

    func offer<Value>(inTurn turn: Int, to call: () async throws -> Value) async throws -> Value {
        try await Self.$current.withValue(self) {
            try await ToolEnvironment.$current.withValue(
                ToolEnvironment(session: identity, turn: turn, request: serve), operation: call)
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

    private func serve(_ method: String, _ parameters: JSON) async throws -> JSON {
        let request = JSONReader(parameters, source: method)
        switch method {
        case "property.get":
            return try request["name"].map { properties.shared[try $0.string()] ?? .null } ?? .object(properties.shared)
        case "property.set":
            let name: JSONReader = try request.required("name")
            guard try name.string() != HistoryAccess.name else { throw name.fault("is reserved. Use another name.") }
            properties.setShared(parameters["value"] ?? .null, named: try name.string())
            return .null
        case "session.ask":
            let instructions: Instructions? = try request["instructions"].map { Instructions(try $0.string()) }
            return .string(
                try await ask(request.required("prompt").string(), of: LanguageModelSession.Profile { instructions }))
        default:
            throw ToolFailure("The host has no service named '\(method)'.")
        }
    }
}
