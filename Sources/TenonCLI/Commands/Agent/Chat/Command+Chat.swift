import TenonAgents
import TenonSupport

extension Command {
    static let chat = Command(
        name: "chat", summary: "Talk with an agent.", flags: Conversation.fileFlags + [noSave] + Conversation.flags,
        notes:
            "Example: tenon chat --plugin files --plugin calculator --session notes.json\nType /help in the chat for its commands."
    ) { arguments in
        let named = try Conversation.file(namedBy: arguments)
        guard named == nil || !arguments.has(noSave) else {
            throw TenonError(.usage, "--no-save goes with neither --session nor --continue.")
        }
        let file = try named ?? (arguments.has(noSave) ? nil : SessionFile(ChatStore(home: Home()).newURL()))
        let conversation = try await Conversation(arguments, file: file)
        var chat = Chat(conversation, models: try ModelFlags(arguments))
        try await conversation.closing { try await chat.run() }
        return .done
    }

    private static let noSave = Flag("no-save", "Keep nothing of this chat on disk.")
}
