import TenonJSON
import TenonSDK
import TenonSupport

/// Puts the checks' questions to a turn's model, each once.
final class Judge {
    var model: any LanguageModel
    var deadline: ContinuousClock.Instant = .now
    /// What the questions have cost since this was last reset.
    var usage: LanguageModelSession.Usage = .zero

    private let trace: Trace?
    private var answers: [ChangeQuestion: Bool] = [:]

    init(model: any LanguageModel, trace: Trace?) {
        self.model = model
        self.trace = trace
    }

    /// A model that cannot answer, such as on a server without structured output, leaves the presumption standing.
    nonisolated(nonsending) func findsChange(in question: ChangeQuestion) async throws -> Bool {
        if let answer = answers[question] { return answer }
        let start = ContinuousClock.now
        var step = try Step(model: model, tools: [], options: .init(samplingMode: .greedy), schema: question.schema)
        step.question = question
        let reply = try? await withDeadline(deadline) { [step] in try await step.run(continuing: question.transcript) }?
            .reply
        try Task.checkCancellation()
        if let reply { usage.add(reply.usage) }
        let answer = reply.flatMap { ChangeQuestion.isChange(reply: $0.text) }
        let finding = answer.map { $0 ? "yes" : "no" } ?? "the model did not say"
        trace?.record(
            .guard, "asks for a change: \(finding)", since: start,
            details: [
                "question": .string(question.text),
                MetadataKey.decisions: reply?.usage.metadata[MetadataKey.decisions]?.json,
            ])
        answers[question] = answer ?? question.presumesChange
        return answer ?? question.presumesChange
    }
}
