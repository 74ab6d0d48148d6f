import TenonCPU
import TenonEngine
import TenonSupport

/// Times an engine alone. Every step scores the whole vocabulary, as unconstrained generation does.
struct EngineBenchmark: Sendable {
    struct Report: Sendable {
        let engine: String
        let kernels: String?
        /// The keys and values at the end of a run.
        let stateBytes: Int
        /// In tokens a second.
        var promptSpeed: Double = 0
        var generationSpeed: Double = 0
    }

    private static let generatedLength: Int = 40

    let promptLength: Int
    let runs: Int

    func run(on engine: any Engine, cancellation: Cancellation) throws -> Report {
        let sentence = engine.tokenizer.encode(" The tide turns twice a day, and the boats turn with it.")
        guard !sentence.isEmpty else { throw TenonError(.invalidInput, "The model has no tokens for English text.") }
        let tokens: [Token] = (0..<promptLength + Self.generatedLength).map { sentence[$0 % sentence.count] }
        let sequence = try engine.makeSequence()
        func speed(of steps: [[Token]]) throws -> Double {
            let time = try ContinuousClock().measure {
                for step in steps {
                    try engine.evaluate([TokenRun(step, in: sequence, outputCount: 1)]) {
                        (try? cancellation.check()) == nil
                    }
                    _ = try engine.logits(for: [LogitsQuery(sequence: sequence)])
                }
            }
            return (10 * Double(steps.joined().count) / time.seconds).rounded() / 10
        }
        var report = Report(
            engine: engine.name, kernels: (engine as? CPUEngine)?.instructions.rawValue,
            stateBytes: tokens.count * engine.stateBytesPerToken)
        for _ in 0..<runs {
            engine.truncate(sequence, to: 0)
            report.promptSpeed = max(report.promptSpeed, try speed(of: [Array(tokens[..<promptLength])]))
            report.generationSpeed = max(report.generationSpeed, try speed(of: tokens[promptLength...].map { [$0] }))
        }
        return report
    }
}
