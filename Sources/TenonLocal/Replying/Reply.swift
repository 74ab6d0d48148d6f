import FoundationEssentials
import TenonJSON
import TenonSession

/// Sends what a dialect has the model write to the session.
final class Reply {
    private let channel: LanguageModelExecutorGenerationChannel
    private let finalAnswerTool: String?
    private let isStructured: Bool
    private let finalAnswerID: String = Reply.makeCallID()
    private var hasBegunAnswer: Bool = false

    init(to assignment: Assignment, channel: LanguageModelExecutorGenerationChannel) {
        self.channel = channel
        finalAnswerTool = assignment.finalAnswerTool
        isStructured = assignment.answerSchema != nil
    }

    func report(_ usage: LanguageModelSession.Usage) {
        channel.post(
            .response(action: .updateUsage(input: usage.input, output: usage.output, metadata: usage.metadata)))
    }

    func appendReasoning(_ text: String) { channel.post(.reasoning(action: .appendText(text, tokenCount: 0))) }

    func appendAnswer(_ text: String) {
        guard finalAnswerTool != nil else { return channel.post(.response(action: .appendText(text, tokenCount: 0))) }
        appendToFinalAnswer(
            isStructured ? text : String(JSON.string(text).text().unicodeScalars.dropFirst().dropLast()))
    }

    /// Ends the reply with the answer so far.
    func endWithAnswer() { appendToFinalAnswer(isStructured ? "}" : "\"}") }

    /// Ends the reply with calls. Any words before them were no final answer after all.
    func end(with calls: [Call]) {
        if hasBegunAnswer { channel.post(.toolCalls(action: .removeToolCall(id: finalAnswerID))) }
        for call in calls { append(call.arguments.text(.spaced), toCall: Self.makeCallID(), of: call.name) }
    }

    private func appendToFinalAnswer(_ text: String) {
        guard let finalAnswerTool else { return }
        let opening: String = hasBegunAnswer ? "" : "{\"\(FinalAnswerTool.property)\": \(isStructured ? "" : "\"")"
        hasBegunAnswer = true
        append(opening + text, toCall: finalAnswerID, of: finalAnswerTool)
    }

    private func append(_ arguments: String, toCall id: String, of name: String) {
        channel.post(
            .toolCalls(action: .toolCall(id: id, name: name, action: .appendArguments(arguments, tokenCount: 0))))
    }

    /// Nine letters and digits, which is the one form that every server's template accepts.
    private static func makeCallID() -> String { String(UUID().uuidString.lowercased().filter { $0 != "-" }.suffix(9)) }
}
