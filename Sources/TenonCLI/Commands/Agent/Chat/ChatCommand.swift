import Foundation
import Tenon
import TenonAgents
import TenonJSON

/// What a line that starts with a slash asks of the chat.
enum ChatCommand: String, CaseIterable {
    case tools, mode, agent, model, attach, retry, undo, clear, save, help, exit

    var help: (term: String, text: String) {
        switch self {
        case .tools: ("/tools", "List the tools on offer.")
        case .mode: ("/mode [MODE]", "Show the mode, or set it to allowed, disallowed or required.")
        case .agent: ("/agent [NAME]", "List the agents, or hand over to one.")
        case .model: ("/model [MODEL]", "Show the model, or go on with another.")
        case .attach: ("/attach FILE", "Add a text file or an image to your next message.")
        case .retry: ("/retry", "Undo the last turn, and ask its question again.")
        case .clear: ("/clear", "Forget the whole conversation.")
        case .undo: ("/undo", "Revert what the last turn changed, and forget it.")
        case .save: ("/save FILE", "Save the conversation, for --session to continue.")
        case .help: ("/help", "Show this list.")
        case .exit: ("/exit", "Leave.")
        }
    }

    /// The command in a line and its argument, or `nil` for a prompt, which may well start with a path.
    static func parse(_ line: String) throws -> (ChatCommand, String)? {
        guard let match = line.wholeMatch(of: /\/([a-z]+)(?:\s+(.*))?/) else { return nil }
        let word = String(match.1)
        guard let command = ChatCommand(rawValue: word == "quit" ? "exit" : word) else {
            let suggestion = "/\(word)".suggestion(from: allCases.map { "/\($0)" })
            throw TenonError(.usage, "There is no command /\(word).\(suggestion) /help lists them.")
        }
        return (command, String(match.2 ?? ""))
    }
}

extension Chat {
    mutating func perform(_ command: ChatCommand, _ argument: String) async throws {
        switch command {
        case .tools: listTools()
        case .mode: try setMode(argument)
        case .agent: try await handOver(to: argument)
        case .model: try await setModel(argument)
        case .attach: try attach(argument)
        case .retry: try await retry()
        case .clear: try await clear()
        case .undo: try await undo()
        case .save: try await save(to: argument)
        case .help: Console.print(Help.table(ChatCommand.allCases.map(\.help)))
        case .exit: isOver = true
        }
    }

    private func listTools() {
        let rows: [(term: String, text: String)] = conversation.session.offeredTools.map {
            ($0.name, $0.description + ($0.changesState ? " (Asks first.)" : ""))
        }
        Console.print(rows.isEmpty ? "There are no tools. Add some with --plugin." : Help.table(rows))
    }

    private mutating func setMode(_ word: String) throws {
        if !word.isEmpty {
            guard let kind = GenerationOptions.ToolCallingMode.Kind(rawValue: word) else {
                throw TenonError(.usage, "The modes are allowed, disallowed and required.")
            }
            mode = GenerationOptions.ToolCallingMode(kind: kind)
        }
        Console.print("The mode is \((mode ?? member.definition.options.toolCallingMode ?? .allowed).kind).")
    }

    private func handOver(to name: String) async throws {
        let names = conversation.team.members.map(\.definition.name)
        let list = "The agents are: \(names.joined(separator: ", "))."
        guard !name.isEmpty else { return Console.print(list) }
        guard names.contains(name) else {
            throw TenonError(.usage, "There is no agent named '\(name)'.\(name.suggestion(from: names)) \(list)")
        }
        try await conversation.saved.edit { conversation.session.properties.baton = name }
    }

    private func setModel(_ name: String) async throws {
        if !name.isEmpty {
            let model = models.model(named: name, beside: conversation.team.model(of: member))
            try await (model as? LocalLanguageModel)?.load()
            conversation.team.use(model)
        }
        Console.print("The model is \(conversation.team.model(of: member)).")
    }

    private mutating func attach(_ path: String) throws {
        guard !path.isEmpty else { throw TenonError(.usage, "Name a file: /attach FILE") }
        // A file that is dragged onto a terminal arrives in quotes.
        let unquoted = path.wholeMatch(of: /(["'])(.*)\1/).map { String($0.2) } ?? path
        attachments.append(try AttachedFile(conversation.arguments.url(typed: unquoted).path))
        Console.print("It goes with your next message.")
    }

    private mutating func retry() async throws {
        guard let (prompt, id) = lastTurn else {
            throw TenonError(.usage, "There is no question to ask again.")
        }
        if let id {
            try conversation.saved.requireReversible(turn: id)
            guard try await revert(turn: id).allSatisfy(\.succeeded) else {
                throw TenonError(.invalidInput, "The question was not asked again, since that might be done twice.")
            }
            try await conversation.saved.forget(turn: id)
        }
        try await answer(prompt)
    }

    private mutating func clear() async throws {
        try await conversation.saved.edit { [session = conversation.session] in
            session.transcript.history = []
            session.properties.restore([:])
        }
        (lastTurn, attachments) = (nil, [])
        Console.print("Cleared the conversation.")
    }

    private func undo() async throws {
        guard let id = conversation.saved.lastTurnID else { return Console.print("There is nothing to undo.") }
        let reversals = try await revert(turn: id)
        let wasForgotten = try await conversation.saved.forget(turn: id)
        Console.print(
            !reversals.allSatisfy(\.succeeded)
                ? "Forgot the last turn, but not all of its changes are reverted."
                : wasForgotten || !reversals.isEmpty ? "Undid the last turn." : "There is nothing to undo.")
    }

    private func revert(turn id: String) async throws -> [ToolChange.Reversal] {
        let reversals = try await Interrupts.confined { [conversation] in try await conversation.saved.revert(turn: id)
        }
        ChangeView.show(reversals)
        return reversals
    }

    private func save(to path: String) async throws {
        let named: SessionFile? =
            path.isEmpty ? nil : try SessionFile(conversation.arguments.url(typed: path))
        guard let file = named ?? conversation.file else { throw TenonError(.usage, "Name a file: /save FILE") }
        // The session's own file is up to date, and may hold another process's turns too.
        if file.url != conversation.file?.url { try await conversation.saved.save(copyTo: file) }
        Console.print("Saved to \(file.url.path).")
    }
}
