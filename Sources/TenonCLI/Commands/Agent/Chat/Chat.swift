import Foundation
import Tenon
import TenonAgents

/// The loop of `tenon chat`. Nothing that goes wrong in a turn ends it.
struct Chat {
    let conversation: ConsoleConversation
    /// Set by the flags or `/mode`, in place of the agent's own.
    var mode: GenerationOptions.ToolCallingMode?
    var isOver: Bool = false
    /// The files that go with the next prompt.
    var attachments: [AttachedFile] = []
    /// The last prompt, with the identifier of its turn unless that left no trace.
    var lastTurn: (prompt: Prompt, id: String?)?
    let models: ModelFlags

    init(_ conversation: ConsoleConversation, models: ModelFlags) {
        self.models = models
        self.conversation = conversation
        mode = conversation.mode
    }

    var member: Team.Member { conversation.team.member(in: conversation.session) }

    mutating func run() async throws {
        greet()
        conversation.session.prewarm()
        while !isOver {
            let name = conversation.team.members.count > 1 ? member.definition.name : ""
            let input = await LineEditor.readBlock(prompt: "\(name)> ")
            try Task.checkCancellation()
            switch input {
            case .line(let line): await accept(line.trimmingCharacters(in: .whitespacesAndNewlines))
            case .interrupted: Console.note("To leave, type /exit or press Ctrl-D.", style: .dim)
            case .ended: isOver = true
            }
            try Task.checkCancellation()
        }
    }

    private func greet() {
        let prompts: [Transcript.Entry] = conversation.session.transcript.filter(\.isPrompt)
        for prompt in prompts.suffix(100) { LineEditor.remember(prompt.text) }
        if let file = conversation.file, !prompts.isEmpty {
            Console.note(
                "Resumed \(file.url.path), with \(prompts.count) \(prompts.count == 1 ? "turn" : "turns").", style: .dim
            )
        }
        if Console.hasTerminalInput {
            Console.note("Type /help for commands. Ctrl-C stops a turn, and Ctrl-D leaves.", style: .dim)
        }
    }

    private mutating func accept(_ line: String) async {
        guard !line.isEmpty else { return }
        LineEditor.remember(line)
        do {
            await reloadPlugins()
            if let (command, argument) = try ChatCommand.parse(line) {
                try await perform(command, argument)
            } else {
                try await answer(Prompt(line, attaching: exchange(&attachments, with: [])))
            }
        } catch {
            let failure = Failure(error)
            Console.note(failure.status == .interrupted ? "Stopped." : failure.message, style: .failure)
            guard let account = failure.turn?.account else { return }
            let kept = conversation.file == nil ? "The model will not remember them." : "They stay in the conversation."
            for line in account.isEmpty ? ["No call had run, and the turn was undone."] : account + [kept] {
                Console.note(line)
            }
        }
    }

    mutating func answer(_ prompt: Prompt) async throws {
        let earlier = conversation.saved.lastTurnID
        defer { lastTurn = (prompt, conversation.saved.lastTurnID.flatMap { $0 == earlier ? nil : $0 }) }
        let start: ContinuousClock.Instant = .now
        let response = try await Interrupts.confined { [conversation, mode] in
            try await conversation.respond(to: prompt, mode: mode, streams: true)
        }
        try conversation.saveTraceIfDue()
        let report = TurnReport(response)
        for warning in [report.warning, report.doubt?.message].compactMap(\.self) {
            Console.note(warning, style: .failure)
        }
        ChangeView.show(report.account, undo: "/undo")
        let limit = (conversation.team.model(of: member) as? LocalLanguageModel).map { " of \($0.contextSize)" } ?? ""
        let seconds: Double = ((.now - start).seconds * 10).rounded() / 10
        Console.note("[\(conversation.tokensInContext)\(limit) tokens of context, \(seconds) s]", style: .dim)
    }

    /// A plugin would notice its own rebuild at its next call, but the model must be shown new tools before that.
    private func reloadPlugins() async {
        for plugin in conversation.team.plugins {
            do {
                if try await plugin.reloadIfChanged() { Console.note("Reloaded \(plugin.name).", style: .dim) }
            } catch {
                Console.note("The earlier build of \(plugin.name) stays in use. \(error.message)", style: .failure)
            }
        }
    }
}
