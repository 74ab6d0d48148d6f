import Foundation
import TenonSession
import TenonTesting
import Testing

struct LookupTests {
    struct Search: AdvisedTool {
        @Generable struct Arguments { let query: String }

        let name = "search"
        let description = "Searches."
        let onlyReads = true
        let advice = ""
        var find: @Sendable (String) throws -> String = { "For '\($0)': berth 417." }

        var traits: ToolTraits {
            var traits = ToolTraits()
            traits.isLookup = true
            traits.workedExamples = [WorkedExample("Which berth?", steps: [], answer: "Berth 903.")]
            return traits
        }

        func call(arguments: Arguments) throws -> String { try find(arguments.query) }
    }

    @Test(arguments: [("417", []), ("903", ["903"])])
    func theResultComesFirstAndIsASourceWhereAnExampleIsNot(figure: String, unsupported: [String]) async throws {
        let model = ScriptedModel([.answer("Berth \(figure).")])
        let session = LanguageModelSession(model: model, tools: [Search()])
        let response = try await session.respond(to: "Where am I?")
        #expect(model.requests[0].transcript.last?.text == "For 'Where am I?': berth 417.")
        #expect(response.unsupported == unsupported)
        let stored = try JSONDecoder().decode(Transcript.self, from: JSONEncoder().encode(session.transcript))
        #expect(stored.completedCalls.map(\.call.isLookup) == [true])
    }

    @Test(
        arguments: [{ _ in " \n" }, { _ in throw ToolFailure("No.") }, { _ in throw Boom() }]
            as [@Sendable (String) throws -> String])
    func oneThatFindsNothingOrFailsAddsNothing(find: @escaping @Sendable (String) throws -> String) async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer("Hello.")]), tools: [Search(find: find)])
        #expect(try await session.respond(to: "Hi").transcriptEntries.kinds == ["Response"])
    }

    @Test(arguments: [(GenerationOptions.ToolCallingMode.disallowed, true), (.allowed, false)])
    func thereIsNoneWhereItIsTurnedOff(mode: GenerationOptions.ToolCallingMode, looksUp: Bool) async throws {
        let session = LanguageModelSession(model: ScriptedModel([.answer("Hello.")]), tools: [Search()])
        session.looksUp = looksUp
        let response = try await session.respond(to: "Hi", options: .init(toolCallingMode: mode))
        #expect(response.transcriptEntries.kinds == ["Response"])
    }

    @Test(arguments: [false, true]) func aShortMessageComesAfterTheOneBeforeUnlessThatIsHidden(hides: Bool) async throws
    {
        let log = Log()
        let search = Search {
            log.add($0)
            return ""
        }
        let profile = Profile { search }.historyTransform { hides ? Array($0.suffix(1)) : $0 }
        let session = session(ScriptedModel([.answer("A."), .answer("B."), .answer("C.")]), profile)
        let long = "Which berth is free for a boat of twelve metres?"
        for message in ["Who is the pilot?", "And his number?", long] { try await session.respond(to: message) }
        #expect(log.lines == ["Who is the pilot?", (hides ? "" : "Who is the pilot?\n") + "And his number?", long])
    }

    @Test func aProfileThatTakesOverLooksUpOnce() async throws {
        let model = ScriptedModel([.call("tide", oban), .call("tide", #"{"port": "Wick"}"#), .answer("Done.")])
        let profile = Live { phase in
            Profile {
                Tide()
                if phase > 0 { Search() }
            }
            .onToolOutput { advancePhase() }
        }
        let response = try await session(model, profile).respond(to: "When?")
        #expect(Array(response.transcriptEntries).completedCalls.map(\.call.isLookup) == [false, true, false])
    }

    @Test func aHookMayRefuseIt() async throws {
        let profile = Profile { Search() }.onToolCall { throw ToolFailure("No.") }
        let response = try await session(ScriptedModel([.answer("Hello.")]), profile).respond(to: "Hi")
        #expect(response.transcriptEntries.kinds == ["Response"])
    }

    @Test func itIsNoRequiredCallAndNoRound() async throws {
        let model = ScriptedModel([.call("tide", oban), .answer("At six.")])
        let profile = Live { phase in
            Profile {
                Search()
                Tide()
                FinalAnswerTool()
            }
            .toolCallingMode(phase == 0 ? .required : .allowed).guards(LoopGuards(maximumRounds: 1))
            .onToolOutput { advancePhase() }
        }
        #expect(try await session(model, profile).respond(to: "When?").stop == .answered)
        #expect(model.requests[0].generationOptions.toolCallingMode == .required)
        #expect(model.requests[0].enabledToolDefinitions.map(\.name) == ["search", "tide"])
    }

    @Test func aResumedTurnKeepsItsLookupAndMakesNoOther() async throws {
        let log = Log()
        let search = Search {
            log.add($0)
            return "Berth 417."
        }
        let model = ScriptedModel([.call("tide", oban), .answer("Done.")])
        let session = LanguageModelSession(model: model, tools: [search, Tide(changesState: true)])
        session.approver = { _ in .pause }
        await #expect(throws: LanguageModelSession.Pause.self) { try await session.respond(to: "Go") }
        _ = try await session.resume(approval: .approve)
        #expect(log.lines == ["Go"] && session.transcript.completedCalls.map(\.call.isLookup) == [true, false])
    }
}
