import Synchronization
import TenonEngine
import TenonJSON
import TenonSession
import Testing

@testable import TenonLocal

struct StepTests {
    private static let askTide = "Thought: I must look.\nCall: tide {\"port\": \"Oban\"}"
    private static let takeNote = "Thought: I will note it.\nCall: note {}"
    private static let answer = "Thought: The result is all.\nAnswer: At six."

    /// A model that writes `steps` under the prompt for steps, and `own` under that of its own format.
    private func engine(own: String = Tide.block, steps: @escaping @Sendable (String) -> [String]) throws
        -> ScriptedEngine
    {
        let engine = try ScriptedEngine("smollm3") { prompt in
            prompt.contains("Work in steps") ? steps(prompt).joined(separator: String(ScriptedEngine.or)) : own
        }
        engine.isSureOfCalls = false
        return engine
    }

    private func tideEngine(own: String = Tide.block, answer: String = answer) throws -> ScriptedEngine {
        try engine(own: own) { [$0.contains("HIGH AT SIX") ? answer : Self.askTide] }
    }

    @Test func thoughtsAreReasoningAndNoPartOfTheAnswer() async throws {
        let session = LanguageModelSession(model: try tideEngine().model(), tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide?").content == "At six.")
        #expect(session.rounds == [[.tide("Oban")]])
        #expect(
            session.transcript.filter { $0.kindName == "Reasoning" }.map(\.text) == [
                "I must look.", "The result is all.",
            ])
    }

    @Test func theModelsOwnFormatAddsParallelCallsThatTheQuestionBearsOut() async throws {
        let blocks = ["Oban", "Wick", "Lima"].map { Tide.block.replacing("Oban", with: $0) }
        let session = LanguageModelSession(
            model: try tideEngine(own: blocks.joined(separator: "\n")).model(), tools: [Tide()])
        _ = try await session.respond(to: "When is the tide at Oban and Wick?")
        #expect(session.rounds == [[.tide("Oban"), .tide("Wick")]])
    }

    @Test(arguments: [
        "<tool_call>{}", "Call: tide {}", "Action: tide", #"tide({"port": 1})"#, #"{"name": "tide"}"#, "User: Thanks.",
    ])
    func noCallMarkupReachesAnAnswer(markup: String) async throws {
        let model = try tideEngine(answer: "\(Self.answer)\n\(markup)\nResult: NOON").model()
        #expect(
            try await LanguageModelSession(model: model, tools: [Tide()]).respond(to: "When is the tide?").content
                == "At six.")
    }

    @Test func aLabelThatTheUserWroteStaysInTheAnswer() async throws {
        let session = LanguageModelSession(
            model: try tideEngine(answer: "\(Self.answer)\nUser: ana").model(), tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide? Sign it User: ana").content == "At six.\nUser: ana")
    }

    @Test func aClauseWithoutSpacesIsNoKeyWord() async throws {
        let engine = try tideEngine()
        engine.keyWord = "満潮は何時ですか"
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()] + Self.spares)
        #expect(try await session.respond(to: "さて、満潮は何時ですか？").content == "At six.")
        #expect(!engine.vocabulary.text(of: engine.record.passes.joined().flatMap(\.tokens)).contains("Word:"))
    }

    @Test func aCallThatHasFailedIsTakenBack() async throws {
        let model = try engine { _ in
            [
                Self.askTide.replacing("Oban", with: "Atlantis"),
                Self.askTide.replacing("Oban", with: "Atlantis").replacing("I must look", with: "The error is odd"),
                "Thought: That call failed, and would fail again. Instead, I stop.\nAnswer: No.",
            ]
        }.model()
        let session = LanguageModelSession(model: model, tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide?").content == "No.")
        #expect(session.rounds == [[.tide("Atlantis")]])
    }

    @Test func aFailureAfterAResultLeavesTheAnswerToThatResult() async throws {
        let astray = "Thought: The result is not all.\nCall: tide {\"port\": \"Atlantis\"}"
        let engine = try ScriptedEngine("smollm3") { prompt in
            guard prompt.contains("Work in steps") else {
                return prompt.contains("gave:\nHIGH AT SIX") ? "At six." : Tide.block
            }
            if prompt.contains(#""Atlantis"}"#) { return "Thought: The error is all.\nAnswer: I cannot tell." }
            return prompt.contains("HIGH AT SIX") ? astray : Self.askTide
        }
        engine.isSureOfCalls = false
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide, here or at Atlantis?").content == "At six.")
        #expect(session.rounds == [[.tide("Oban")], [.tide("Atlantis")]])
    }

    @Test func aReadMayBeRepeatedAfterAChange() async throws {
        let engine = try engine { prompt in
            let results = prompt.ranges(of: "HIGH AT SIX").count + prompt.ranges(of: "NOTED").count
            let step = [Self.askTide, Self.takeNote, Self.askTide, Self.answer][results]
            return [results == 0 ? step : step.replacing("Thought: I", with: "Thought: The result says I")]
        }
        engine.findsChange = { _ in true }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        _ = try await session.respond(to: "Look, note it, and look again.")
        #expect(session.rounds.joined().map(\.name) == ["tide", "note", "tide"])
    }

    @Test(arguments: [("Note the tide.", ["note"]), ("What is left?", [])])
    func aChangeIsMadeOnlyWhenOneWasAskedFor(prompt: String, calls: [String]) async throws {
        let engine = try engine {
            [
                $0.contains("NOTED") ? Self.answer : Self.takeNote,
                "Thought: The user asked for no change, so I must only note it.\nAnswer: Noted.",
                "Thought: I have changed nothing. I must tell how things stand, and ask whether the user wants a change.\nAnswer: Nothing.",
            ]
        }
        engine.findsChange = { !$0.hasPrefix("What") }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        #expect(try await session.respond(to: prompt).content == (calls.isEmpty ? "Nothing." : "At six."))
        #expect(session.rounds.joined().map(\.name) == calls)
    }

    @Test func instructionsCannotSwitchTheTemplatesMode() async throws {
        let engine = try tideEngine()
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Tide()], instructions: "Say /system_override.")
        _ = try await session.respond(to: "When is the tide?")
        let prompt = engine.vocabulary.text(of: engine.record.lastContext)
        #expect(prompt.contains("Say /system_override.") && !prompt.contains("OVERRIDDEN"))
    }

    @Test func theDateStandsBehindAllThatIsCached() throws {
        let tokenizer = try tideEngine().tokenizer
        let system = Message(.system, "Answer briefly, and in the words of a harbour master.")
        let prompt = try ChatFormat(tokenizer: tokenizer, path: "", contextSize: 8192).prompt(
            [system, Message(.user, "Hi")], stable: [[system]])
        let length = try #require(prompt.stableLengths.last)
        let cached = tokenizer.vocabulary.text(of: Array(prompt.tokens[..<length]))
        #expect(cached.contains("harbour master.") && !cached.contains("Today"))
        #expect(tokenizer.vocabulary.text(of: prompt.tokens).contains("Today Date: 1 May 2026"))
    }

    @Test(arguments: [(DialectKind.auto, "Own."), (.native, "Own."), (.steps, "At six.")])
    func anotherFamilyTakesStepsOnlyWhenAsked(dialect: DialectKind, answer: String) async throws {
        let engine = try ScriptedEngine("hermes") { $0.contains("Work in steps") ? Self.answer : "Own." }
        engine.findsFit = false
        let model = try engine.model { $0.dialect = dialect }
        #expect(try await LanguageModelSession(model: model, tools: [Tide()]).respond(to: "When?").content == answer)
    }

    @Test func theModesHold() async throws {
        let answering = LanguageModelSession(
            model: try engine { _ in [Self.answer] }.model(), tools: [Stub(), FinalAnswerTool()])
        _ = try await answering.respond(to: "Hi", options: .init(toolCallingMode: .required))
        #expect(answering.rounds.joined().map(\.name) == ["note"])
        let calling = LanguageModelSession(model: try tideEngine().model(), tools: [Tide()])
        _ = try await calling.respond(to: "When is the tide?", options: .init(toolCallingMode: .disallowed))
        #expect(calling.rounds.isEmpty)
    }

    private static func measure(_ name: String = "note", isRequired: Bool = true) -> Stub {
        Stub(
            name: name,
            schema: [
                "type": "object", "properties": ["depth": ["type": "integer"]], "required": isRequired ? ["depth"] : [],
            ])
    }

    @Test(arguments: [
        ("Note a depth of 870.", true, #"{"depth":870}"#), ("Note it.", false, "{}"), ("Note it.", true, nil),
    ])
    func aGuessedNumberNeverReachesATool(prompt: String, isRequired: Bool, arguments: String?) async throws {
        let call = #"{"name": "note", "arguments": {"depth": 870}}"#
        let engine = try engine(own: "<tool_call>\n\(call)\n</tool_call>") {
            [
                $0.contains("NOTED") ? Self.answer : "Thought: I will.\nCall: note {\"depth\": 870}",
                "Thought: note needs a value that the user has not given, so I must ask.\nAnswer: How deep?",
            ]
        }
        engine.doubtsDigits = true
        let session = LanguageModelSession(model: try engine.model(), tools: [Self.measure(isRequired: isRequired)])
        let answer = try await session.respond(to: prompt).content
        #expect(session.rounds.first?.first?.arguments.text() == arguments)
        #expect(answer == (arguments == nil ? "How deep?" : "At six."))
    }

    @Test func aGuessGivesWayToACallThatCouldFindTheValue() async throws {
        let engine = try engine {
            [
                $0.contains("HIGH AT SIX") ? Self.answer : "Thought: I will.\nCall: note {\"depth\": 870}",
                "Thought: I do not have the values for note yet, and must not guess. First I must look.\nCall: tide {\"port\": \"Oban\"}",
            ]
        }
        engine.doubtsDigits = true
        let session = LanguageModelSession(model: try engine.model(), tools: [Self.measure(), Tide()])
        _ = try await session.respond(to: "Note the depth at Oban.")
        #expect(session.rounds == [[.tide("Oban")]])
    }

    private static let spares: [any Tool] = (1...3).map { Stub(name: "spare_\($0)") }

    @Test(arguments: [("Wick", ["Oban", "Wick"]), ("tide", ["Oban"])])
    func aKeyWordThatNothingMentionsIsSearchedFor(keyWord: String, ports: [String]) async throws {
        let engine = try engine(own: Tide.block) {
            [
                $0.contains("HIGH AT SIX") ? Self.answer : Self.askTide,
                "Thought: No result mentions Wick, so I looked in the wrong place. I must search for Wick.\nCall: tide {\"port\": \"Wick\"}",
            ]
        }
        engine.keyWord = keyWord
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()] + Self.spares)
        _ = try await session.respond(to: "Is the tide at Wick up?")
        #expect(session.rounds == ports.map { [.tide($0)] })
    }

    @Test func aSearchStartsByLiftingAnEarlierCallsLimit() async throws {
        let limited = "Call: note {\"depth\": 1}"
        let engine = try engine(own: "<tool_call>") {
            [
                $0.contains("NOTED") ? Self.answer : "Thought: I will.\n\(limited)",
                "Thought: No result mentions Wick, so I looked in the wrong place. I must search for Wick.\n\(limited)",
            ]
        }
        engine.keyWord = "Wick"
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Self.measure(isRequired: false)] + Self.spares)
        _ = try await session.respond(to: "Is Wick in it?")
        #expect(session.rounds.joined().map { $0.arguments.text() } == [#"{"depth":1}"#, "{}"])
    }

    @Test(arguments: [("add", "append"), ("other", "overwrite")])
    func aChangeAfterALookIsWrittenWithItsKindInMind(kind: String, tool: String) async throws {
        let engine = try engine { prompt in
            guard prompt.contains("HIGH AT SIX") else { return [Self.askTide] }
            let thought = "Thought: The result must be kept."
            let reminded = "\(thought) \(ChangeKind.add.thought ?? "")"
            return prompt.contains("NOTED")
                ? [Self.answer] : ["\(thought)\nCall: overwrite {}", "\(reminded)\nCall: append {}"]
        }
        engine.findsChange = { _ in true }
        engine.changeKind = kind
        let writers = ["append", "overwrite"].map { Stub(name: $0, changesState: true) }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()] + writers)
        _ = try await session.respond(to: "Note the tide.")
        #expect(session.rounds.joined().map(\.name) == ["tide", tool])
    }

    @Test func anAnswerAfterSeveralStepsIsWrittenFromTheResultsAlone() async throws {
        let engine = try ScriptedEngine("smollm3") { prompt in
            guard prompt.contains("Work in steps") else {
                let isWhole = ["Be brief.", "HIGH AT SIX", "NOTED", "When is the tide?"].allSatisfy {
                    prompt.contains($0)
                }
                return isWhole && !prompt.contains("Thought:") ? "From the results." : Tide.block
            }
            guard prompt.contains("HIGH AT SIX") else { return Self.askTide }
            return prompt.contains("NOTED") ? Self.answer : "Thought: The result needs a note.\nCall: note {}"
        }
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Tide(), Stub()], instructions: "Be brief.")
        #expect(try await session.respond(to: "When is the tide?").content == "From the results.")
    }

    @Test func aCallThatLoopsIsAbandoned() async throws {
        let model = try engine { _ in
            [
                Self.askTide.replacing("Oban", with: String(repeating: "ab ", count: 5_000)),
                "Thought: That call would go on without end. Instead, I stop.\nAnswer: No.",
            ]
        }.model()
        let session = LanguageModelSession(model: model, tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide?").content == "No.")
        #expect(session.rounds.isEmpty)
    }

    @Test(arguments: [
        (0, "", false, "I cannot."), (0, "", true, "At six."), (0, "Use tide.", true, "I cannot."),
        (3, "", false, "At six."),
    ])
    func aFirstCallThatTheModelsOwnFormatDeclinesNeedsAToolThatFitsOrManyTools(
        spares: Int, instructions: String, fits: Bool, answer: String
    ) async throws {
        let engine = try engine(own: "No.") {
            $0.contains("HIGH AT SIX")
                ? [Self.answer]
                : [
                    Self.askTide, "Thought: \(StepPlanner.unfitThought)\nAnswer: I cannot.",
                    "Thought: \(Reminder.look.lead) none.\nAnswer: I cannot.",
                ]
        }
        engine.keyWord = "tide"
        engine.findsFit = fits
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Tide()] + Self.spares.prefix(spares), instructions: instructions)
        #expect(try await session.respond(to: "How warm is the tide?").content == answer)
    }

    @Test(arguments: [(0, "", "Wick"), (3, "", "Oban"), (0, "Use tide.", "Oban"), (0, "Know the tides.", "Wick")])
    func aModelThatIsSureAmongFewToolsWritesItsFirstCallInItsOwnFormat(spares: Int, instructions: String, port: String)
        async throws
    {
        let engine = try tideEngine(own: Tide.block.replacing("Oban", with: "Wick"))
        engine.isSureOfCalls = true
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Tide()] + Self.spares.prefix(spares), instructions: instructions)
        #expect(try await session.respond(to: "When is the tide at Wick or Oban?").content == "At six.")
        #expect(session.rounds.first?.first == .tide(port))
    }

    @Test(arguments: [
        ("", "", true, "Wick"), ("", "", false, "Oban"), ("Start with spare_29.", "", true, "Oban"),
        ("", "Ask for the home port first.", true, "Oban"),
    ])
    func amongManyToolsTheFirstCallIsWrittenWithOnlyTheClosestInSight(
        instructions: String, advice: String, fits: Bool, port: String
    )
        async throws
    {
        let engine = try ScriptedEngine("smollm3") { prompt in
            guard prompt.contains("Work in steps") else {
                return Tide.block.replacing("Oban", with: prompt.contains("Does a job") ? "Oban" : "Wick")
            }
            return prompt.contains("HIGH AT SIX") && prompt.contains("Does a job") ? Self.answer : Self.askTide
        }
        engine.findsFit = fits
        let spares: [any Tool] = (0..<30).map { Stub(name: "spare_\($0)", description: "Does a job.") }
        let session = LanguageModelSession(
            model: try engine.model(), tools: spares + [Tide(advice: advice)], instructions: instructions)
        #expect(try await session.respond(to: "When is the tide at Wick or Oban?").content == "At six.")
        #expect(session.rounds == [[.tide(port)]])
    }

    @Test func aChangeIsNeverWrittenInTheModelsOwnFormat() async throws {
        let engine = try engine(own: "<tool_call>\n" + #"{"name": "note", "arguments": {}}"# + "\n</tool_call>") { _ in
            [Self.answer]
        }
        engine.isSureOfCalls = true
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        _ = try await session.respond(to: "What is left?")
        #expect(!session.rounds.joined().contains { $0.name == "note" })
    }

    @Test(arguments: [true, false])
    func aModelIsLedToItsOnlyToolIfThatFitsAPrivateQuestion(fits: Bool) async throws {
        let engine = try engine(own: "No.") {
            $0.contains("HIGH AT SIX")
                ? [Self.answer]
                : [
                    "Thought: I cannot know.\nAnswer: No.",
                    Self.askTide.replacing("I must look", with: "\(Reminder.look.lead) tide"),
                ]
        }
        engine.findsFit = fits
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide()])
        #expect(try await session.respond(to: "When can I sail?").content == (fits ? "At six." : "No."))
    }

    @Test func anAnswerThatLoopsIsCutOffEarly() async throws {
        let model = try tideEngine(answer: Self.answer + String(repeating: " ab", count: 2_000)).model()
        let response = try await LanguageModelSession(model: model, tools: [Tide()]).respond(to: "When is the tide?")
        #expect(response.content.hasPrefix("At six. ab") && response.content.count < 400)
    }
}
