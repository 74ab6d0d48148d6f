import TenonSession

/// A feature to measure: its samples, how to run one, and how to score what comes out.
public protocol Evaluation: Sendable {
    /// One input.
    associatedtype Sample: SampleProtocol
    /// What the feature makes of a sample.
    associatedtype Subject: EvaluationSubject
    /// Where the samples come from.
    associatedtype SampleLoader: Loader<Sample>

    /// A list of evaluators. The builder checks their types, since naming them here would keep them from being inferred.
    typealias Evaluators = [any EvaluatorProtocol]

    /// What the result is called. By default it is the type's name.
    var name: String { get }

    /// The samples.
    var dataset: SampleLoader { get }

    /// Runs the feature on one sample.
    func subject(from sample: Sample) async throws -> Subject

    /// What scores each subject.
    @EvaluatorsBuilder<Sample, Subject> var evaluators: Evaluators { get }

    /// Chooses the figures that sum the run up.
    func aggregateMetrics(using aggregator: inout MetricsAggregator)
}

extension Evaluation {
    /// The type's name.
    public var name: String { "\(Self.self)" }

    /// Runs and scores the samples in order.
    ///
    /// A sample that throws is left out of the aggregates and listed in ``EvaluationResult/errors``.
    /// - Parameter info: Notes to keep with the result, such as the model's name.
    public func run(info: [String: String] = [:]) async throws -> EvaluationResult {
        var rows: [EvaluationResult.Row] = []
        for sample in try await dataset.samples() {
            do {
                rows.append(.init(metrics: try await metrics(for: sample), error: nil))
            } catch {
                rows.append(.init(metrics: [], error: error.message))
            }
            try Task.checkCancellation()
            var names: Set<String> = []
            if let twin = rows.last?.metrics.first(where: { !names.insert($0.name).inserted }) {
                throw EvaluationError.duplicateMetricName(twin.name)
            }
        }
        var aggregator = MetricsAggregator(rows: rows)
        aggregateMetrics(using: &aggregator)
        return EvaluationResult(name: name, info: info, rows: rows, aggregates: aggregator.aggregates)
    }

    private func metrics(for sample: Sample) async throws -> [Metric] {
        let subject = try await subject(from: sample)
        var metrics: [Metric] = []
        for evaluator in evaluators {
            guard let evaluator = evaluator as? any EvaluatorProtocol<Sample, Subject> else {
                throw TenonError(.invalidInput, "\(type(of: evaluator)) does not score this evaluation's samples.")
            }
            metrics += try await evaluator.metrics(subject: subject, input: sample)
        }
        return metrics
    }
}
