import FoundationEssentials
import TenonJSON
import TenonSDK

extension Transcript.ToolCall {
    fileprivate static let lookupKey: String = "lookup"

    /// Whether the host made the call with the user's message, because a plugin or an agent's file names its tool for that.
    public var isLookup: Bool { metadata[Self.lookupKey]?.json == true }
}

extension Transcript.Prompt {
    /// In characters. A message such as "And his number?" finds nothing of use by itself.
    private static let longestFollowUp: Int = 40

    var mayBeFollowUp: Bool { segments.text.count <= Self.longestFollowUp && !segments.text.allSatisfy(\.isWhitespace) }

    /// What to look up: the message, after the last of the user's in some history.
    func query(after history: [Transcript.Entry]) -> String {
        let message = segments.text
        guard let earlier = history.last(where: { $0.isPrompt && $0.id != id }) else { return message }
        return "\(ChangeQuestion.glimpse(of: earlier.text))\n\(message)"
    }
}

extension CheckedCall {
    /// In characters. What follows in a longer message is attached or pasted text, which a prompt should not hold twice.
    private static let longestQuery: Int = 1_000

    /// The call of a lookup with a user's message. There is none for any other tool, or for a message without words.
    init?(lookingUp message: String, with tool: any Tool) throws {
        guard tool.sourceTraits.isLookup, tool.effect == .reads, let argument = tool.parameters.lookupArgument,
            !message.allSatisfy(\.isWhitespace)
        else { return nil }
        let call = Transcript.ToolCall(
            id: Transcript.ToolCall.makeID(), metadata: [Transcript.ToolCall.lookupKey: true], toolName: tool.name,
            arguments: GeneratedContent(exactly: [argument: .string(String(message.prefix(Self.longestQuery)))]))
        try self.init(call, tools: [tool])
    }
}
