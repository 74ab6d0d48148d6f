// Sixteen sessions share one model and one plugin, while their turns are cancelled at random. See thread-sanitizer.sh.
import Tenon

let model = LocalLanguageModel("smollm2-135m")
let calculator: Plugin = try await Plugin("calculator")
try await model.load()

/// Returns whether each turn was answered. A cancelled one must have left the transcript as it was.
func converse(number: Int, model: LocalLanguageModel, calculator: Plugin) async throws -> [Bool] {
    let session = LanguageModelSession(model: model, tools: calculator.tools + [FinalAnswerTool()])
    session.guards = LoopGuards(maximumRounds: 1, policy: .answer)
    let options = GenerationOptions(maximumResponseTokens: 24, toolCallingMode: .required)
    var outcomes: [Bool] = []
    for turn in 1...3 {
        let before = session.transcript
        let work = Task {
            for try await _ in session.streamResponse(to: "What is \(number) * \(turn)?", options: options) {}
        }
        let patience: Duration = .milliseconds(Int(pow(2, Double.random(in: 0...19))))
        let canceller = Task {
            try await Task.sleep(for: patience)
            _ = (session.isResponding, session.usage, session.transcript)
            work.cancel()
        }
        defer { canceller.cancel() }
        do {
            try await work.value
            outcomes.append(true)
        } catch is CancellationError {
            precondition(session.transcript == before, "A cancelled turn changed the transcript.")
            outcomes.append(false)
        }
    }
    return outcomes
}

let outcomes: [Bool] = try await withThrowingTaskGroup { @Sendable [model, calculator] group in
    for number in 1...16 { group.addTask { try await converse(number: number, model: model, calculator: calculator) } }
    return try await group.reduce([], +)
}
print("\(outcomes.count { $0 }) turns were answered, and \(outcomes.count { !$0 }) cancelled.")
exit(Set(outcomes).count == 2 ? EXIT_SUCCESS : EXIT_FAILURE)
