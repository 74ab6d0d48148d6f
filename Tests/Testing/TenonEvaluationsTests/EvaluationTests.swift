import Foundation
import TenonEvaluations
import TenonSession
import TenonTesting
import TestSupport
import Testing

struct Tide: Tool {
    @Generable struct Arguments { let port: String }

    let name = "tide"
    let description = "Finds high water."

    func call(arguments: Arguments) async throws -> String {
        guard arguments.port != "Atlantis" else { throw ToolFailure("No such port.") }
        return "06:12"
    }
}

/// The example in docs/evaluations.md.
struct TideEvaluation: Evaluation {
    let model: any LanguageModel
    let correct = Metric("Correct")
    let calls = Metric("Calls")

    let dataset = ArrayLoader(
        samples: ["Oban", "Wick"].map { port in
            ModelSample(
                prompt: "When is high water at \(port)?", expected: "06:12",
                expectations: TrajectoryExpectation(
                    expected: "tide", arguments: [.exact(argumentName: "port", value: port)]))
        })

    func subject(from sample: ModelSample<String>) async throws -> ModelSubject<String> {
        let session = LanguageModelSession(model: model, tools: [Tide()])
        let answer = try await session.respond(to: sample.prompt).content
        return ModelSubject(value: answer, transcript: session.transcript.structuredTranscript)
    }

    var evaluators: Evaluators {
        Evaluator { sample, subject in
            subject.value.contains(sample.expected ?? "") ? correct.passing() : correct.failing()
        }
        ToolCallEvaluator(allPass: calls, percentagePass: Metric("Share of calls"))
    }

    func aggregateMetrics(using aggregator: inout MetricsAggregator) {
        aggregator.computeMean(of: correct)
        aggregator.computeMean(of: calls)
    }
}

private struct Scores: Evaluation {
    static let score = Metric("Score")

    let dataset: ArrayLoader<ModelSample<Double>>
    var evaluatorCount = 1

    init(_ values: [Double?]) { dataset = ArrayLoader(samples: values.map { ModelSample(prompt: "", expected: $0) }) }

    func subject(from sample: ModelSample<Double>) throws -> ModelSubject<Double> {
        guard let value = sample.expected else { throw ToolFailure("No value.") }
        return ModelSubject(value: value)
    }

    var evaluators: Evaluators {
        for _ in 0..<evaluatorCount { Evaluator { _, subject in Self.score.scoring(subject.value) } }
    }

    func aggregateMetrics(using aggregator: inout MetricsAggregator) {
        aggregator.computeMean(of: Self.score)
        aggregator.custom(of: Self.score, label: "sum") { $0.reduce(0, +) }
        aggregator.computeMedian(of: Self.score)
        aggregator.computeMode(of: Self.score)
        aggregator.group("Spread") {
            $0.computeMinimum(of: Self.score)
            $0.computeMaximum(of: Self.score)
            $0.computeVariance(of: Self.score)
            $0.computeStandardDeviation(of: Self.score)
        }
    }
}

private let askingForOban = ScriptedModel { request in
    if case .toolOutput = request.transcript.last { .answer("At 06:12.") } else { .call("tide", #"{"port": "Oban"}"#) }
}

@Suite struct EvaluationTests {
    @Test(.evaluates(TideEvaluation(model: askingForOban), info: ["model": "scripted"]))
    func theTraitGivesATestItsResult() {
        let result = EvaluationContext.current.result
        #expect(result.aggregateValue(.mean(of: Metric("Correct"))) == 1)
        #expect(result.aggregateValue(.mean(of: Metric("Calls"))) == 0.5)
        #expect(result.rows.last?[Metric("Calls")]?.rationale == #"missing tide(port: "Wick")"#)
        #expect(result.info == ["model": "scripted"])
    }

    @Test func aTestWithoutTheTraitFails() { withKnownIssue { _ = EvaluationContext.current } }

    @Test func aggregatesLeaveOutErrorsAndIgnoredSamples() async throws {
        let result = try await Scores([1, 2, nil, 2, .nan, 7]).run()
        #expect(result.errors == ["No value."])
        #expect(
            result.groupedSummary == """
                Scores: 6 samples, 1 with errors
                mean of Score: 3.000
                sum of Score: 12.000
                median of Score: 2.000
                mode of Score: 2.000
                Spread
                  minimum of Score: 1.000
                  maximum of Score: 7.000
                  variance of Score: 7.333
                  standard deviation of Score: 2.708
                """)
        #expect(try await Scores([nil]).run().aggregateValue(.mean(of: Scores.score)) == -1)
    }

    @Test func twoMetricsOfOneNameAreRefused() async {
        var scores = Scores([1])
        scores.evaluatorCount = 2
        await #expect(throws: EvaluationError.duplicateMetricName("Score")) { try await scores.run() }
    }

    @Test func aResultIsSavedAndTheFirstFormatStillLoads() async throws {
        let folder = try ScratchFolder()
        let result = try await Scores([1, nil]).run()
        try result.saveJSON(to: folder["result.json"])
        #expect(try EvaluationResult.loadJSON(from: folder["result.json"]) == result)
        let first = try EvaluationResult.loadJSON(from: Repository.fixture("result-1.json"))
        #expect(first.aggregateValue(.mean(of: Scores.score)) == 1)
        let newer = try folder.write(#"{"version": 2}"#, to: "newer.json")
        #expect(
            #expect(throws: TenonError.self) { try EvaluationResult.loadJSON(from: newer) }?.message.contains(
                "newer Tenon") == true)
    }

    @Test(arguments: [
        #"[{"prompt": "a", "expected": 1}, {"prompt": "b"}]"#,
        "\u{FEFF}{\"prompt\": \"a\", \"expected\": 1}\r\n\r\n{\"prompt\": \"b\"}",
    ])
    func samplesLoadFromJSON(text: String) throws {
        let folder = try ScratchFolder()
        #expect(
            try JSONLoader<ModelSample<Int>>(url: folder.write(text, to: "samples")).samples().map(\.expected) == [
                1, nil,
            ])
    }

    @Test func runsAreComparedSampleBySample() async throws {
        let before = try await Scores([1, 0, nil, 1, .nan]).run()
        let after = try await Scores([1, 1, 1, 0, 1]).run()
        let comparison = after.compared(with: before, on: Scores.score)
        #expect((comparison.count, comparison.kept, comparison.fixed, comparison.broken) == (4, 1, 2, 1))
    }
}
