import TenonJSON
import TenonSession

/// Sends what a dialect has the model write to the session.
struct ReplyWriter {
    let channel: LanguageModelExecutorGenerationChannel

    func report(_ usage: LanguageModelSession.Usage) {
        channel.post(
            .response(action: .updateUsage(input: usage.input, output: usage.output, metadata: usage.metadata)))
    }

    func appendReasoning(_ text: String) { channel.post(.reasoning(action: .appendText(text, tokenCount: 0))) }

    func appendAnswer(_ text: String) { channel.post(.response(action: .appendText(text, tokenCount: 0))) }

    /// Ends the reply with calls.
    func end(with calls: [Call]) {
        for call in calls {
            channel.post(
                .toolCalls(
                    action: .toolCall(
                        id: Transcript.ToolCall.makeID(), name: call.name, action: .setArguments(call.arguments))))
        }
    }
}
