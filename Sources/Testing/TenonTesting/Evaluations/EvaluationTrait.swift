public import TenonEvaluations
public import Testing

/// Runs an evaluation before a test, which then finds the result in ``EvaluationContext/current``.
public struct EvaluationTrait: TestTrait, TestScoping {
    fileprivate let evaluation: any Evaluation
    fileprivate let info: [String: String]

    /// Runs the evaluation, then the test.
    public func provideScope(
        for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
        let context = EvaluationContext(result: try await evaluation.run(info: info))
        try await EvaluationContext.$bound.withValue(context) { try await function() }
    }
}

extension Trait where Self == EvaluationTrait {
    /// Runs an evaluation for the test to check.
    public static func evaluates(_ evaluation: some Evaluation, info: [String: String] = [:]) -> Self {
        EvaluationTrait(evaluation: evaluation, info: info)
    }
}

/// What a test with the `evaluates` trait has to check.
public struct EvaluationContext: Sendable {
    @TaskLocal fileprivate static var bound: EvaluationContext?

    /// The result of the test's evaluation.
    public let result: EvaluationResult

    /// The context of the running test. Without the trait the test fails, and the result is empty.
    public static var current: EvaluationContext {
        if let bound { return bound }
        Issue.record("This test has no evaluation. Give it the .evaluates(_:) trait.")
        return EvaluationContext(result: EvaluationResult())
    }
}
