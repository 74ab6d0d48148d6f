import TenonAgents
import TenonSupport

extension Command {
    static let chat = Command(
        name: "chat", summary: "Talk with an agent.",
        flags: ConsoleConversation.fileFlags + [ConsoleConversation.noSave] + ConsoleConversation.flags,
        notes:
            "Example: tenon chat --plugin files --plugin calculator --session notes.json\nType /help in the chat for its commands."
    ) { arguments in
        let named = try ConsoleConversation.file(namedBy: arguments)
        guard named == nil || !arguments.has(ConsoleConversation.noSave) else {
            throw TenonError(.usage, "--no-save goes with neither --session nor --continue.")
        }
        let file =
            try named
            ?? (arguments.has(ConsoleConversation.noSave) ? nil : SessionFile(ChatStore(home: Home()).newURL()))
        let conversation = try await ConsoleConversation(arguments, file: file)
        var chat = Chat(conversation, models: try ModelFlags(arguments))
        try await conversation.closing { try await chat.run() }
        return .done
    }
}
