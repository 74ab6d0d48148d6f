/// Something that scores a subject.
public protocol EvaluatorProtocol<Input, Subject>: Sendable {
    /// The type of the samples.
    associatedtype Input: SampleProtocol
    /// The type of what is scored.
    associatedtype Subject: EvaluationSubject

    /// Scores what the feature made of one sample.
    func metrics(subject: Subject, input: Input) async throws -> [Metric]
}

/// An evaluator that is a closure.
public struct Evaluator<Input: SampleProtocol, Subject: EvaluationSubject>: EvaluatorProtocol {
    private let evaluate: @Sendable (Input, Subject) async throws -> Metric

    /// Creates an evaluator of one metric.
    public init(_ evaluate: @escaping @Sendable (_ input: Input, _ subject: Subject) async throws -> Metric) {
        self.evaluate = evaluate
    }

    /// Runs the closure.
    public func metrics(subject: Subject, input: Input) async throws -> [Metric] {
        [try await evaluate(input, subject)]
    }
}

/// Collects an evaluation's evaluators.
@resultBuilder
public struct EvaluatorsBuilder<Sample: SampleProtocol, Subject: EvaluationSubject> {
    /// What is built.
    public typealias Evaluators = [any EvaluatorProtocol]

    /// Takes one evaluator.
    public static func buildExpression<Each: EvaluatorProtocol<Sample, Subject>>(_ evaluator: Each) -> Evaluators {
        [evaluator]
    }

    /// Takes a closure, whose types then need not be written.
    public static func buildExpression(_ evaluator: Evaluator<Sample, Subject>) -> Evaluators { [evaluator] }

    /// Joins evaluators.
    public static func buildBlock(_ parts: Evaluators...) -> Evaluators { parts.flatMap { $0 } }

    /// Supports `if`.
    public static func buildOptional(_ part: Evaluators?) -> Evaluators { part ?? [] }

    /// Supports `for`.
    public static func buildArray(_ parts: [Evaluators]) -> Evaluators { parts.flatMap { $0 } }
}
