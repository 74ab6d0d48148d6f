import ModelTestSupport
import PluginTestSupport
import Tenon
import TenonJSON
import TestSupport
import Testing

/// The smallest model is too weak to choose well, so these check what holds by construction.
@Suite(.serialized) struct RealModelTests {
    private func run(_ words: String..., in folder: ScratchFolder? = nil) async throws -> ChildProcess.Outcome {
        let command = [tenonPath, "run", "--json", "--no-cache", "--model", try await TestModel.small().path] + words
        return try await ChildProcess(command, in: folder?.url).outcome()
    }

    private func model(
        useCase: SystemLanguageModel.UseCase = .general, guardrails: SystemLanguageModel.Guardrails = .default
    ) async throws -> SystemLanguageModel {
        SystemLanguageModel(
            LocalLanguageModel(try await TestModel.small().path), useCase: useCase, guardrails: guardrails)
    }

    @Test(arguments: [("required", "Hello!"), ("disallowed", "Call hypot with 3 and 4.")])
    func theModeHolds(mode: String, prompt: String) async throws {
        try await PluginFixture.buildBundled()
        let report = try await run(
            prompt, "--plugin", "libm", "--include", "hypot", "--mode", mode, "--max-tokens", "200", "--max-rounds", "1"
        ).json
        #expect(report["calls"]?.array?.isEmpty == (mode == "disallowed"))
    }

    @Test func aStructuredAnswerSatisfiesItsSchema() async throws {
        let folder = try ScratchFolder()
        try folder.write(
            #"{"type": "array", "items": {"enum": ["red", "blue"]}, "minItems": 2, "maxItems": 2}"#, to: "s.json")
        let colours = try await run("Name colours.", "--schema", "s.json", in: folder).json["answer"]?.array
        #expect(colours?.count { $0 == "red" || $0 == "blue" } == 2)
    }

    @Test func aPromptTooLongForTheContextGivesTheNumbers() async throws {
        let outcome = try await run(String(repeating: "word ", count: 400), "--context", "256")
        #expect(outcome.errorCode == "context_size_exceeded")
        #expect(outcome.errors.contains("256"))
    }

    @Test func theSystemModelKnowsItself() async throws {
        let model = try await model()
        #expect(model.isAvailable)
        #expect(model.supportsLocale(Locale(identifier: "en_GB")) && !model.supportsLocale(Locale(identifier: "ja_JP")))
        let response = try await LanguageModelSession(model: model).respond(
            to: "Hi!", options: .init(maximumResponseTokens: 2))
        #expect(try await model.tokenCount(for: "Hi!") == response.usage.input.totalTokenCount)
        #expect(try await self.model(useCase: .contentTagging).tokenCount(for: "Hi!") > model.tokenCount(for: "Hi!"))
    }

    @Test func aMissingModelIsUnavailable() async throws {
        let model = SystemLanguageModel(LocalLanguageModel(try ScratchFolder()["missing.gguf"].path))
        #expect(model.availability == .unavailable(.modelNotReady))
        await #expect(throws: SystemLanguageModel.Error.self) {
            try await LanguageModelSession(model: model).respond(to: "Hi")
        }
    }

    @Test(arguments: [SystemLanguageModel.Guardrails(input: { _ in "No." }), .init(output: { _ in "No." })])
    func aGuardrailLetsNothingThrough(guardrails: SystemLanguageModel.Guardrails) async throws {
        let session = LanguageModelSession(model: try await model(guardrails: guardrails))
        let error = await #expect(throws: LanguageModelError.self) {
            for try await snapshot in session.streamResponse(to: "Hi", options: .init(maximumResponseTokens: 4)) {
                Issue.record("'\(snapshot.content)' was streamed")
            }
        }
        #expect(error?.localizedDescription.contains("No.") == true)
        #expect(session.transcript.isEmpty)
    }
}
