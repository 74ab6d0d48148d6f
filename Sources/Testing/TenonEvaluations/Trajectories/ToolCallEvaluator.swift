/// Scores a subject's tool calls against its sample's expectations. A sample without any does not count.
public struct ToolCallEvaluator<Input: ModelSampleProtocol>: EvaluatorProtocol where Input.ExpectedValue: Sendable {
    private let allPass: Metric
    private let percentagePass: Metric

    /// - Parameters:
    ///   - allPass: Passes when the whole trajectory is right. Its rationale lists what is not.
    ///   - percentagePass: The share of the expectations that were met, from 0 to 1.
    public init(allPass: Metric, percentagePass: Metric) {
        self.allPass = allPass
        self.percentagePass = percentagePass
    }

    /// Scores one subject.
    public func metrics(subject: ModelSubject<Input.ExpectedValue>, input: Input) throws -> [Metric] {
        guard let expectations = input.expectations else { return [allPass.ignore(), percentagePass.ignore()] }
        guard let transcript = subject.transcript else { throw EvaluationError.missingTranscript }
        let assessment = expectations.assess(transcript.toolCalls)
        let faults = assessment.faults.joined(separator: "; ")
        return [
            faults.isEmpty ? allPass.passing() : allPass.failing(rationale: faults),
            percentagePass.scoring(assessment.share),
        ]
    }
}
