import TenonAgents
import TenonJSON
import TenonRemote
import TenonSession

/// A completion by an agent: a whole turn in a session of its own, whose calls the server runs.
struct AgentCompletion {
    let request: CompletionRequest
    let team: Team
    let options: Server.Options
    let metrics: Metrics

    func write(to writer: CompletionWriter) async throws -> LanguageModelSession.Usage {
        // Tools that are only on offer need not be called, and chat pages offer theirs with every message.
        guard request.options.toolCallingMode?.kind != .required else {
            throw Rejection(
                400, "unsupported_parameter",
                "An agent calls only its own tools. To have yours called, ask the model '\(options.modelName)'.",
                member: "tool_choice")
        }
        let (history, question) = conversation
        var prompt = question
        let agent = team.members[0].definition
        prompt.options = request.options(within: agent.options)
        prompt.options.toolCallingMode = options.generation.toolCallingMode
        prompt.responseFormat = request.schema.map(Transcript.ResponseFormat.init)
        prompt.contextOptions = request.contextOptions
        prompt.contextOptions.isRaw = false

        await team.refreshForConversation()
        let instructions = [agent.instructions, request.transcript.instructions?.description].compactMap(\.self)
        let session = watched(by: writer).session(
            history: history, instructions: instructions.joined(separator: "\n\n"))
        let start = ContinuousClock.now
        // An answer may yet be sent back to the tools, and a client cannot be told to forget it.
        let isLive = session.offeredTools.isEmpty
        let response: LanguageModelSession.Response<GeneratedContent>
        do {
            response = try await session.respond(to: prompt) { if isLive { writer.show(answer: $0) } }
        } catch {
            var rejection = Rejection(error)
            rejection.calls =
                session.unfinishedTurn?.calls.filter(\.wasStarted).map { $0.toolCall.json(output: $0.lastWord) } ?? []
            rejection.changes = session.unfinishedTurn?.changes ?? []
            throw rejection
        }
        let calls = response.transcriptEntries.callsJSON()

        let answer = request.schema == nil ? response.content.json.string ?? "" : response.content.json.text()
        if let doubt = response.doubt {
            var rejection = Rejection(502, doubt.code.rawValue, doubt.message)
            rejection.calls = calls.array ?? []
            rejection.changes = response.changes
            guard !options.isGrounded else { throw rejection }
        }
        let news: JSON = [
            "stop": .string(response.stop.rawValue), "unsupported": .array(response.unsupported.map(JSON.string)),
            "calls": calls, "lookups": response.transcriptEntries.callsJSON(lookups: true),
            "changes": response.account.json,
            "seconds": JSON(((.now - start).seconds * 1000).rounded() / 1000),
        ]
        writer.finish(
            answer: answer, notes: request.schema == nil ? response.notes : [], wasCutOff: response.stop != .answered,
            usage: response.usage, news: news)
        return response.usage
    }

    /// A turn needs a prompt, so a conversation that does not end with one is given this.
    private var conversation: (history: [Transcript.Entry], prompt: Transcript.Prompt) {
        let entries = Array(request.transcript.history)
        if case .prompt(let prompt) = entries.last { return (entries.dropLast(), prompt) }
        return (entries, Transcript.Prompt(segments: .init(text: "Go on from the last message.")))
    }

    private func watched(by writer: CompletionWriter) -> Team {
        var team = team
        let names = Set(team.members.flatMap(\.tools).map(\.name))
        team.observer = CallObserver(approver: team.observer.approver) { call in
            if !call.isLookup { writer.report(["call": call.json(output: nil)]) }
        } didCall: { [metrics] call, output in
            metrics.recordCall(of: names.contains(call.toolName) ? call.toolName : "other", failed: output.isFailure)
            writer.report([call.isLookup ? "lookup" : "result": call.json(output: output)])
        } didThink: { thought in
            writer.add(reasoning: thought.segments.text + "\n")
        }
        return team
    }
}
