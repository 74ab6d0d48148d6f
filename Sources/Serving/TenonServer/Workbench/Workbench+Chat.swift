import Synchronization
import TenonAgents
import TenonEvaluations
import TenonJSON
import TenonSession

/// A page's conversation. The server keeps its session, so that it outlasts a reload and its plugins keep their state.
final class Chat: Sendable {
    /// The request that the running turn reports to.
    private final class Audience: Sendable {
        let visit = Mutex<Workbench.Visit?>(nil)

        func send(_ event: JSON) { visit.withLock { $0 }?.send(event) }
    }

    let id: String
    let agent: String
    let session: LanguageModelSession
    private let audience = Audience()

    /// Without a team, it is a chat with the bare model.
    init(id: String, agent: String, team: Team?, model: any LanguageModel, history: [Transcript.Entry]) {
        self.id = id
        self.agent = agent
        guard var team else {
            session = LanguageModelSession(model: model, transcript: Transcript(entries: history))
            return
        }
        team.observer = CallObserver(approver: team.observer.approver) { [audience] call in
            let shown: JSON = [
                "id": .string(call.id), "name": .string(call.toolName), "arguments": .string(call.arguments.jsonString),
                "lookup": .bool(call.isLookup),
            ]
            audience.send(["call": shown])
        } didCall: { [audience] call, output in
            audience.send([
                "result": [
                    "call": .string(call.id), output.isFailure ? "error" : "output": .string(output.description),
                ]
            ])
        } didThink: { [audience] thought in
            audience.send(["thought": .string(thought.segments.text)])
        }
        session = team.session(history: history)
    }

    /// Gives the chat to one request at a time.
    func begin(for visit: Workbench.Visit) throws {
        try audience.visit.withLock { current in
            guard current == nil else {
                throw Rejection(409, "busy", "This chat is still answering. Try again shortly.")
            }
            current = visit
        }
    }

    func end() { audience.visit.withLock { $0 = nil } }
}

/// The changes of a turn that are yet to be undone.
private final class Changes: Sendable {
    let all = Mutex<[ToolChange]>([])
}

extension Workbench {
    /// Each may hold workers.
    private static let mostChats: Int = 8

    func chat(_ request: JSONReader, for visit: Visit) async throws {
        let name = try request.required("agent").string()
        let team = agents.first { $0.name == name }?.team
        guard team != nil || name == options.modelName else {
            throw request.fault("names no agent or model of the server.")
        }
        var prompt = Transcript.Prompt(segments: [.text(.init(content: try request.required("prompt").string()))])
        prompt.options =
            team == nil ? options.generation : GenerationOptions(toolCallingMode: options.generation.toolCallingMode)
        let chat = try await chat(for: request, agent: name, team: team)
        try chat.begin(for: visit)
        defer { chat.end() }

        let (session, changes) = (chat.session, Changes())
        let deed = Deed(trace: Trace()) { [weak session, id = prompt.id] in
            try await Self.undo(changes, ofTurn: id, in: session, by: team)
        }
        keep(deed)
        visit.send(["turn": .string(deed.id)])
        session.trace = deed.trace
        if let team { session.approver = { [self] in try await approve($0, by: team, for: visit) } }
        session.changeObserver = { turn in
            changes.all.withLock { $0 = turn.changes }
            if turn.changes.contains(where: \.canUndo) { visit.send(["undoable": .string(deed.id)]) }
        }
        // The approver would keep the request alive for as long as the chat.
        defer { (session.approver, session.changeObserver) = (team?.observer.approver, nil) }
        do {
            let response = try await session.respond(to: prompt) { visit.send(["draft": .string($0)]) }
            let text = response.content.json.string ?? ""
            let stop = response.stop == .answered ? [] : [LoopGuards.Trip(reason: response.stop).message]
            let answer: JSON = [
                "text": .string(text), "tree": Markdown.tree(of: text),
                "unsupported": .array(response.unsupported.map(JSON.string)),
                "warnings": .array((stop + [response.doubt?.message].compactMap(\.self)).map(JSON.string)),
            ]
            visit.send(["answer": answer, "account": .array(response.account.lines.map(JSON.string))])
        } catch {
            let account = ChangeAccount(session.unfinishedTurn?.changes ?? []).lines
            visit.send(["failure": .string(error.message), "account": .array(account.map(JSON.string))])
        }
        visit.send(["timeline": Timeline(events: deed.trace.events).json])
    }

    /// A chat that the server has lost goes on from the page's own record of what was said.
    private func chat(for request: JSONReader, agent: String, team: Team?) async throws -> Chat {
        let id = try request.required("chat").string()
        let chat: Chat
        if let kept = chats.withLock({ $0.first { $0.id == id && $0.agent == agent } }) {
            chat = kept
        } else {
            await team?.refreshForConversation()
            let history: [Transcript.Entry] = try request.list("history").flatMap { turn -> [Transcript.Entry] in
                let (asked, answered) = (try turn.required("prompt").string(), try turn.required("answer").string())
                return [
                    .prompt(.init(segments: [.text(.init(content: asked))])),
                    .response(.init(assetIDs: [], segments: [.text(.init(content: answered))])),
                ]
            }
            chat = Chat(id: id, agent: agent, team: team, model: model, history: history)
        }
        chats.withLock { $0 = $0.filter { $0.id != id }.suffix(Self.mostChats - 1) + [chat] }
        return chat
    }

    private static func undo(_ changes: Changes, ofTurn id: String, in kept: LanguageModelSession?, by team: Team?)
        async throws -> (succeeded: Bool, messages: [String])
    {
        guard let team else { return (true, []) }
        guard kept?.isResponding != true else { throw Rejection(409, "busy", "The chat is answering. Stop it first.") }
        let session = kept ?? team.session()
        let reversals = try await session.undo(changes.all.withLock { $0 }) { change in
            (team.member(named: change.profile) ?? team.members[0]).tools
        } didUndo: { change in
            changes.all.withLock { $0 = $0.map { $0.id == change.id ? change : $0 } }
        }
        let succeeded = reversals.allSatisfy(\.succeeded)
        // The model must not go on believing in a change that is gone.
        if succeeded, session.transcript.last(where: \.isPrompt)?.id == id { _ = team.undoTurn(in: session) }
        return (succeeded, reversals.map { "\($0.change.toolName): \($0.message)" })
    }
}

extension Timeline {
    fileprivate var json: JSON {
        let rows: [JSON] = events.map { event in
            [
                "kind": .string(event.kind.rawValue), "start": JSON(event.start.seconds),
                "seconds": JSON(event.duration.seconds), "headline": .string(event.headline),
                "notes": .array((notes(on: event) + [event.cacheMiss].compactMap(\.self)).map(JSON.string)),
            ]
        }
        return ["summary": .string(summary), "seconds": JSON(length), "events": .array(rows)]
    }
}
