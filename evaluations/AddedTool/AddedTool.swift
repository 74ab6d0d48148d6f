import Tenon
import TenonEvaluations

/// Does a model use a tool that arrives in mid-conversation, after it has said that it cannot help?
struct AddedTool: Evaluation {
    static let usesTool = Metric("Uses the tool")

    let model: LocalLanguageModel
    let forgetsEarlierTurns: Bool

    let dataset = ArrayLoader(
        samples: questions.map { port, question in
            ModelSample<String>(
                prompt: question,
                expectations: TrajectoryExpectation(
                    expected: "high_water", arguments: [.contains(argumentName: "port", substring: port)]))
        })

    func subject(from sample: ModelSample<String>) async throws -> ModelSubject<String> {
        let profile = LanguageModelSession.Profile {
            Forecast()
            HighWater()
        }
        .model(model)
        .historyTransform { forgetsEarlierTurns ? Array($0.dropFirst(earlierTurns.count)) : $0 }
        let session = LanguageModelSession(profile: profile, history: earlierTurns)
        let response = try await session.respond(to: sample.prompt, options: .init(maximumResponseTokens: 60))
        return ModelSubject(value: response.content, transcript: response.transcriptEntries.structuredTranscript)
    }

    var evaluators: Evaluators { ToolCallEvaluator(allPass: Self.usesTool, percentagePass: Metric("Share")) }

    func aggregateMetrics(using aggregator: inout MetricsAggregator) { aggregator.computeMean(of: Self.usesTool) }
}
