import TenonAgents

extension Command {
    static let chat = Command(
        name: "chat", summary: "Talk with an agent.", flags: Conversation.flags,
        notes:
            "Example: tenon chat --plugin files --plugin calculator --session notes.json\nType /help in the chat for its commands."
    ) { arguments in
        let conversation = try await Conversation(arguments)
        var chat = Chat(conversation)
        try await conversation.team.closing { try await chat.run() }
        return .done
    }
}
