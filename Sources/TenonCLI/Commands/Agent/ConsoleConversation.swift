import Foundation
import Synchronization
import Tenon
import TenonAgents
import TenonJSON

/// What `run`, `resume` and `chat` share: a conversation as the flags describe it, shown as it happens.
final class ConsoleConversation: Sendable {
    static let flags: [Flag] = AgentFlags.all + [.trace, verboseFlag]
    /// The flags that name a saved conversation.
    static let fileFlags: [Flag] = [sessionFlag, continueFlag]

    private static let sessionFlag = Flag(
        "session", "Continue the conversation in a file, and save each turn to it.", value: "FILE")
    private static let continueFlag = Flag("continue", "Continue the latest chat.")
    static let noSave = Flag("no-save", "Keep nothing of this chat on disk.")
    private static let verboseFlag = Flag("verbose", "Show each request's exact prompt and raw output.")

    let saved: Conversation
    /// The mode that the flags set, which binds every agent that is handed a turn.
    let mode: GenerationOptions.ToolCallingMode?
    /// The typed arguments, with what the file remembers.
    let arguments: Arguments
    let view: LiveView
    private let traceFile: TraceFile?
    private let isVerbose: Bool
    private let requestSize = Mutex<Int>(0)

    var team: Team { saved.team }
    var session: LanguageModelSession { saved.session }
    var file: SessionFile? { saved.file }

    /// The file that the arguments name, if any.
    static func file(namedBy arguments: Arguments) throws -> SessionFile? {
        guard arguments.has(continueFlag) else { return try arguments.url(sessionFlag).map(SessionFile.init) }
        guard !arguments.has(sessionFlag) else { throw TenonError(.usage, "Give --session or --continue, not both.") }
        guard let latest = ChatStore(home: Home()).all.first else {
            throw TenonError(.invalidInput, "There is no saved chat to continue. Start one with 'tenon chat'.")
        }
        return try SessionFile(latest.url)
    }

    /// - Parameters:
    ///   - typed: The command's arguments.
    ///   - file: Where the conversation is kept.
    ///   - inputs: Other files that the command reads, which no output may replace.
    ///   - resumes: Whether an unfinished turn goes on, under the limits that it began with.
    ///   - start: When the `--deadline` began to run, if it covers more than a turn.
    init(
        _ typed: Arguments, file: SessionFile?, inputs: [URL?] = [], resumes: Bool = false,
        deadlineFrom start: ContinuousClock.Instant? = nil
    ) async throws {
        view = LiveView(typed)
        isVerbose = typed.has(Self.verboseFlag)
        traceFile = try TraceFile(typed, isNot: inputs + [file?.url, file?.journalURL])
        var arguments = typed
        if let file, let agent = try file.contents()?.agent {
            arguments = try await SavedAgent(reading: agent).completing(
                typed, of: file.url, for: resumes ? .resume : .newTurn)
        }
        mode = try GenerationFlags(arguments).options.toolCallingMode

        var team = try await AgentFlags.team(arguments, view: view, since: start)
        if !resumes, !AgentFlags.choosesTools(arguments) { team.plugins.forEach(view.showWithheldTools) }
        let waiting = SessionFile.Waiting(until: start.map { $0 + team.members[0].definition.guards.deadline }) {
            Console.note("Waiting for another process that is using \(file?.url.path ?? "").")
        }
        if let start {
            // A wait for the file counts too, so it comes before the time that is left is worked out.
            try await file?.waitUntilFree(waiting)
            for index in team.members.indices {
                let left = team.members[index].definition.guards.deadline - (.now - start)
                team.members[index].definition.guards.deadline = max(left, .milliseconds(1))
            }
        }
        self.arguments = try PluginFlags.anchoringSettings(in: arguments, of: team.plugins)
        let agent = SavedAgent(self.arguments)
        var storage = Conversation.Storage(
            file: file, history: UndoHistory(home: typed.has(Self.noSave) ? nil : Home()), agent: agent, home: Home())
        storage.keepsSavedAgent = resumes
        storage.isAgentConsented = !resumes && (!typed.has(Consent.flag) || agent.json == SavedAgent(typed).json)
        storage.waiting = waiting
        saved = try await Conversation(team, storage: storage)
        session.trace = makeTrace()
    }

    /// The tokens that the model's last request read and wrote.
    var tokensInContext: Int { requestSize.withLock { $0 } }

    /// A failure is left for the first request to report.
    func loadModelDuringLookups() {
        guard session.looksUp, session.offeredTools.contains(where: \.sourceTraits.isLookup),
            let model = session.nextRequest().model as? LocalLanguageModel, model.isDownloaded
        else { return }
        Task { try? await model.load() }
    }

    /// Answers in text, which is shown as it comes if `streams`.
    func respond(to prompt: Prompt, mode: GenerationOptions.ToolCallingMode? = nil, streams: Bool) async throws
        -> LanguageModelSession.Response<String>
    {
        try await turn {
            noteUnfinishedTurn()
            let options = GenerationOptions(toolCallingMode: mode ?? self.mode)
            let stream = session.streamResponse(to: prompt, options: options)
            defer { view.endAnswer() }
            // An answer may yet be sent back to the tools, and a script that reads a pipe must get only the last one.
            let isLive = streams && (Console.hasTerminalOutput || session.offeredTools.isEmpty)
            for try await snapshot in stream where isLive { view.show(answer: snapshot.content) }
            let response = try await stream.collect()
            if streams { view.show(answer: response.content) }
            return response
        }
    }

    func respond(to prompt: Prompt, schema: GenerationSchema) async throws
        -> LanguageModelSession.Response<GeneratedContent>
    {
        try await turn {
            noteUnfinishedTurn()
            return try await session.respond(
                to: prompt, schema: schema, options: GenerationOptions(toolCallingMode: mode))
        }
    }

    /// Runs one turn, and saves it. A failure comes out as a ``FailedTurn``, with the calls that ran.
    nonisolated(nonsending) func turn<Value>(_ respond: nonisolated(nonsending) () async throws -> Value) async throws
        -> Value
    {
        // A trace that nobody asked for only feeds the view, and would grow with a long chat.
        if traceFile == nil { session.trace = makeTrace() }
        return try await saved.turn(respond)
    }

    func saveTraceIfDue() throws { try session.trace.map { try traceFile?.saveIfDue($0) } }

    /// Does some work and then, however that ends, saves what is left and stops the team.
    nonisolated(nonsending) func closing<Value>(after work: nonisolated(nonsending) () async throws -> Value)
        async throws -> Value
    {
        try await saved.closing {
            do {
                let value = try await work()
                try session.trace.map { try traceFile?.save($0) }
                return value
            } catch {
                try? session.trace.map { try traceFile?.save($0) }
                throw error
            }
        }
    }

    private func noteUnfinishedTurn() {
        guard let turn = session.unfinishedTurn, !turn.calls.isEmpty else { return }
        Console.note(
            "The unfinished turn ends here. Its calls that ran stay on record, and no other will run.", style: .dim)
    }

    private func makeTrace() -> Trace {
        Trace { [weak self] event in
            guard let self, event.kind == .request, event.details["error"] == nil else { return }
            requestSize.withLock {
                $0 =
                    event.details[MetadataKey.contextTokens]?.int
                    ?? ["prompt_tokens", "generated_tokens"].compactMap { event.details[$0]?.int }.reduce(0, +)
            }
            if isVerbose { view.show(request: event) }
        }
    }
}
