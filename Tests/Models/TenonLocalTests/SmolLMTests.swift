import TenonEngine
import TenonJSON
import TenonSession
import Testing

@testable import TenonLocal

struct SmolLMTests {
    private static let scale = Stub(
        name: "scale",
        schema: ["properties": ["amount": ["type": "integer"], "places": ["type": "integer"]], "required": ["amount"]])

    private static func scale(_ arguments: JSON) -> Call { Call(name: "scale", arguments: arguments) }

    /// A session whose model lists the given calls under the calling prompt, and answers under the other.
    private func session(calling script: @escaping @Sendable (String) -> [Call]) throws -> LanguageModelSession {
        let engine = try ScriptedEngine("smollm") { prompt in
            guard prompt.contains("<tools>") else { return "Done." }
            let calls = script(prompt)
            return calls.isEmpty ? "The query cannot be answered." : SmolLMPrompts.list(calls)
        }
        return LanguageModelSession(model: try engine.model(), tools: [Tide(output: "Height 37"), Self.scale])
    }

    @Test func aRefusalIsReplacedByAnAnswerWithoutTools() async throws {
        let session = try session { _ in [] }
        #expect(try await session.respond(to: "Hello").content == "Done.")
        #expect(session.rounds.isEmpty)
    }

    @Test(arguments: ["<tool_call>[]", #"{"name": "tide"}"#, #"tide({"port": 1})"#])
    func noCallMarkupReachesAnAnswer(markup: String) async throws {
        let engine = try ScriptedEngine("smollm") { $0.contains("<tools>") ? "No." : "Done.\n\(markup)" }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()])
        #expect(try await session.respond(to: "Hello").content == "Done.")
    }

    @Test func parallelCallsShareARoundAndARepeatEndsIt() async throws {
        let session = try session { _ in [.tide("Oban"), .tide("Wick"), .tide("Oban")] }
        _ = try await session.respond(to: "The tide at Oban and Wick?")
        #expect(session.rounds.first == [.tide("Oban"), .tide("Wick")])
    }

    @Test func aCallReachesItsToolAsWrittenAndIsTheOnlyRound() async throws {
        let session = try session { _ in [Self.scale(["amount": 250, "places": 4])] }
        #expect(try await session.respond(to: "Scale 250.").content == "Done.")
        #expect(session.rounds == [[Self.scale(["amount": 250, "places": 4])]])
    }

    @Test func anErrorIsShownForARetry() async throws {
        let session = try session { [.tide($0.contains("NO SUCH PORT") ? "Oban" : "Atlantis")] }
        #expect(try await session.respond(to: "The tide at Atlantis, or else Oban?").content == "Done.")
        #expect(session.rounds == [[.tide("Atlantis")], [.tide("Oban")]])
    }

    @Test func aCallThatKeepsFailingEndsAtTheGuard() async throws {
        let session = try session { _ in [.tide("Atlantis")] }
        session.guards.policy = .answer
        #expect(try await session.respond(to: "The tide at Atlantis?").stop == .repeatedCall)
    }
}
