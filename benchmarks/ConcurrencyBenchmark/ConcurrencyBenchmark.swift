import TenonLocal
import TenonSession
import TenonSupport

/// Prints the seconds that four sessions take one after another, and then together.
@main
enum ConcurrencyBenchmark {
    private static let tokenCount: Int = 100
    private static let subjects: [String] = ["lighthouses", "glaciers", "beekeeping", "the printing press"]

    static func main() async throws {
        var configuration = LocalLanguageModel.Configuration()
        configuration.threads = 2
        let model = LocalLanguageModel(configuration: configuration)
        for subject in subjects { try await write(on: subject, with: model, tokenCount: 1) }

        let serial = try await ContinuousClock().measure {
            for subject in subjects { try await write(on: subject, with: model, tokenCount: tokenCount) }
        }
        let concurrent = try await ContinuousClock().measure {
            try await withThrowingDiscardingTaskGroup { group in
                for subject in subjects {
                    group.addTask { try await write(on: subject, with: model, tokenCount: tokenCount) }
                }
            }
        }
        print(serial.seconds, concurrent.seconds)
    }

    private static func write(on subject: String, with model: LocalLanguageModel, tokenCount: Int) async throws {
        let session = LanguageModelSession(model: model, instructions: "You are an essayist who knows \(subject) well.")
        let response = try await session.respond(
            to: "Write a long essay on \(subject).", options: GenerationOptions(maximumResponseTokens: tokenCount))
        guard response.usage.output.totalTokenCount == tokenCount else {
            throw TenonError(.invalidInput, "The essay on \(subject) ended early, so the times would not compare.")
        }
    }
}
