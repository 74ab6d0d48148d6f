import TenonJSON
import TenonTemplate

/// A message in the shape that chat templates expect.
struct Message: Sendable {
    enum Role: String, Sendable { case system, user, assistant, tool }

    var role: Role
    var content: MarkedText
    var reasoning: String = ""
    var calls: [Call] = []

    /// Makes a message whose text is data, so that nothing in it can become a control token.
    init(_ role: Role, _ text: String, reasoning: String = "", calls: [Call] = []) {
        self.role = role
        content = MarkedText(data: text)
        self.reasoning = reasoning
        self.calls = calls
    }

    /// The reasoning is always there, since without it some templates look for their own tags in the content.
    var value: Value {
        .fields([
            "role": .text(MarkedText(markup: role.rawValue)),
            "content": .text(content),
            "reasoning_content": role == .assistant ? .text(MarkedText(data: reasoning)) : nil,
            "tool_calls": calls.isEmpty
                ? nil : Value(data: .array(calls.map { ["type": "function", "function": $0.json] })),
        ])
    }
}

extension [Message] {
    /// Joins neighbours of one role and drops an empty system message, as many templates insist that roles alternate.
    var alternating: [Message] {
        reduce(into: []) { messages, message in
            if message.role == .system, message.content.isEmpty { return }
            guard let last = messages.last, last.role == message.role, last.role != .tool, last.calls.isEmpty else {
                return messages.append(message)
            }
            messages[messages.count - 1].content += last.content.isEmpty ? message.content : "\n\n" + message.content
            messages[messages.count - 1].calls = message.calls
        }
    }
}

extension String {
    /// The texts that are not empty, with a blank line between them.
    init(paragraphs: String...) { self = paragraphs.filter { !$0.isEmpty }.joined(separator: "\n\n") }
}
