import Foundation
import Synchronization
import Tenon
import TenonAgents
import TenonJSON

/// What `run` and `chat` share: a team, its session, and the files that they are kept in.
final class Conversation: Sendable {
    static let flags: [Flag] = AgentFlags.all + [sessionFlag, .trace, verboseFlag]

    private static let sessionFlag = Flag(
        "session", "Continue the conversation in a file, and save each turn to it.", value: "FILE")
    private static let verboseFlag = Flag("verbose", "Show each request's exact prompt and raw output.")

    let team: Team
    let session: LanguageModelSession
    let file: SessionFile?
    private let view: LiveView
    private let traceURL: URL?
    private let isVerbose: Bool
    private let requestSize = Mutex<Int>(0)

    /// - Parameters:
    ///   - arguments: The command's.
    ///   - start: When the `--deadline` began to run, if it covers more than a turn.
    init(_ arguments: Arguments, deadlineFrom start: ContinuousClock.Instant? = nil) async throws {
        view = LiveView()
        file = arguments.url(Self.sessionFlag).map(SessionFile.init)
        traceURL = arguments.url(.trace)
        isVerbose = arguments.has(Self.verboseFlag)
        // A file that cannot be written or read should fail before the model has worked, not after.
        if let traceURL { try File.replace(traceURL, with: Trace().jsonString) }
        let saved: Transcript? = try file?.transcript()

        var team = try await AgentFlags.team(arguments, view: view)
        for index in team.members.indices {
            guard let start else { break }
            let left = team.members[index].definition.guards.deadline - (.now - start)
            team.members[index].definition.guards.deadline = max(left, .milliseconds(1))
        }
        self.team = team
        session = team.session(
            instructions: team.members[0].definition.instructions ?? saved?.instructions?.segments.text)
        try file?.restore(session)
        session.trace = makeTrace()
    }

    /// The tokens that the model's last request read and wrote.
    var tokensInContext: Int { requestSize.withLock { $0 } }

    /// Answers in text, which is shown as it comes if `streams`.
    func respond(to prompt: String, mode: ToolCallingMode? = nil, streams: Bool) async throws
        -> LanguageModelSession.Response<String>
    {
        try await turn {
            let stream = session.streamResponse(to: prompt, options: GenerationOptions(toolCallingMode: mode))
            defer { view.endAnswer() }
            // An answer may yet be sent back to the tools, and a script that reads a pipe must get only the last one.
            let isLive = streams && (Console.hasTerminalOutput || session.offeredTools.isEmpty)
            for try await snapshot in stream where isLive { view.show(answer: snapshot.content) }
            let response = try await stream.collect()
            if streams { view.show(answer: response.content) }
            return response
        }
    }

    func respond(to prompt: String, schema: GenerationSchema) async throws
        -> LanguageModelSession.Response<GeneratedContent>
    {
        try await turn { try await session.respond(to: prompt, schema: schema) }
    }

    /// Changes the session, and its file if it has one.
    func update<Value>(_ change: () async throws -> Value) async throws -> Value {
        guard let file else { return try await change() }
        return try await file.update(session) {
            Console.note("Waiting for another process that is using \(file.url.path).")
        } _: {
            try await change()
        }
    }

    private func turn<Value>(_ respond: () async throws -> Value) async throws -> Value {
        // A trace that nobody asked for only feeds the view, and would grow with a long chat.
        if traceURL == nil { session.trace = makeTrace() }
        let holder: String? = session.properties.baton
        do {
            let value = try await update(respond)
            try saveTrace()
            return value
        } catch {
            session.properties.baton = holder
            try? saveTrace()
            throw error
        }
    }

    private func saveTrace() throws {
        if let traceURL, let trace = session.trace { try File.replace(traceURL, with: trace.jsonString) }
    }

    private func makeTrace() -> Trace {
        Trace { [weak self] event in
            guard let self, event.kind == .request, event.details["error"] == nil else { return }
            requestSize.withLock {
                $0 = ["prompt_tokens", "generated_tokens"].compactMap { event.details[$0]?.int }.reduce(0, +)
            }
            if isVerbose { view.show(request: event) }
        }
    }
}
