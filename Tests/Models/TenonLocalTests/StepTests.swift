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
    private func engine(own: String = "No.", steps: @escaping @Sendable (String) -> [String]) throws
        -> ScriptedEngine
    {
        try ScriptedEngine("smollm3") { prompt in
            prompt.contains("Work in steps") ? steps(prompt).joined(separator: String(ScriptedEngine.or)) : own
        }
    }

    private func tideEngine(own: String = "No.", answer: String = answer) throws -> ScriptedEngine {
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

    @Test func theContextInUseLeavesOutSidePrompts() async throws {
        let session = LanguageModelSession(model: try tideEngine().model(), tools: [Tide()])
        let requests = Mutex<[JSON]>([])
        session.trace = Trace { event in if event.kind == .request { requests.withLock { $0.append(event.details) } } }
        _ = try await session.respond(to: "When is the tide?")
        // The first request also has a prompt in the model's own format, and the last has none but the conversation.
        let counts = requests.withLock { $0 }.map { details in
            (context: details[MetadataKey.contextTokens]?.int ?? 0, read: details["prompt_tokens"]?.int ?? 0)
        }
        try #require(counts.count == 2)
        #expect(counts[0].context < counts[0].read && counts[1].context > counts[1].read)
    }

    @Test func theModelsOwnFormatWritesAFirstRoundOfSeveralCalls() async throws {
        let blocks = ["Oban", "Wick"].map { Tide.block.replacing("Oban", with: $0) }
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

    @Test func aReadMayBeRepeatedAfterAChange() async throws {
        let engine = try engine { prompt in
            let results = prompt.ranges(of: "HIGH AT SIX").count + prompt.ranges(of: "NOTED").count
            let step = [Self.askTide, Self.takeNote, Self.askTide, Self.answer][results]
            return [results == 0 ? step : step.replacing("Thought: I", with: "Thought: The result says I")]
        }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        _ = try await session.respond(to: "Look, note it, and look again.")
        #expect(session.rounds.joined().map(\.name) == ["tide", "note", "tide"])
    }

    @Test(arguments: [("Note the tide.", ["note"]), ("What is left?", [])])
    func aChangeIsMadeOnlyWhenOneWasAskedFor(prompt: String, calls: [String]) async throws {
        let engine = try engine {
            [
                $0.contains("NOTED") ? Self.answer : Self.takeNote,
                "Thought: The user asked for no change, and I have changed nothing. I must only tell.\nAnswer: Nothing.",
            ]
        }
        engine.findsChange = { !$0.hasPrefix("What") }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        session.guards.checksChanges = true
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

    private static let spares: [any Tool] = (1...3).map { Stub(name: "spare_\($0)") }

    @Test(arguments: [true, false])
    func aCallReachesItsToolAsWrittenHoweverUnsureTheModel(inOwnFormat: Bool) async throws {
        let own = "<tool_call>\n" + #"{"name": "note", "arguments": {"days": 870}}"# + "\n</tool_call>"
        let engine = try engine(own: inOwnFormat ? own : "No.") {
            [$0.contains("NOTED") ? Self.answer : "Thought: I will.\nCall: note {\"days\": 870}"]
        }
        engine.doubtsDigits = true
        let tool = Stub(schema: ["type": "object", "properties": ["days": ["type": "integer"]]])
        let session = LanguageModelSession(model: try engine.model(), tools: [tool])
        _ = try await session.respond(to: "Delete old mail.")
        #expect(session.rounds == [[Call(name: "note", arguments: ["days": 870])]])
    }

    @Test(arguments: [("870", ["tide"]), ("", ["tide", "note"])])
    func aFurtherCallOfAnotherToolWaitsIfTheModelIsUnsureOfIt(digits: String, names: [String]) async throws {
        let second = "<tool_call>\n" + #"{"name": "note", "arguments": {"text": "a\#(digits)\#(digits)"}}"#
        let engine = try tideEngine(own: "\(Tide.block)\n\(second)\n</tool_call>")
        engine.doubtsDigits = true
        let note = Stub(schema: ["type": "object", "properties": ["text": ["type": "string"]]])
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), note])
        _ = try await session.respond(to: "Note the tide.")
        #expect(session.rounds.first?.map(\.name) == names)
    }

    @Test func anExampleIsShownWithItsToolsAndOnlyWithThem() throws {
        var tide = Tide()
        tide.traits.workedExamples = ["tide", "absent"].map { name in
            let step = WorkedExample.Step(
                thought: "I look.", tool: name, arguments: GeneratedContent(properties: ["port": "Ayr"]), output: "7")
            return WorkedExample("And Ayr?", steps: [step], answer: "At 7.")
        }
        let tokenizer = try tideEngine().tokenizer
        let format = try ChatFormat(tokenizer: tokenizer, path: "", contextSize: 8192)
        let assignment = Assignment(continuing: [
            .instructions(.init(segments: [], toolDefinitions: [.init(tool: tide)]))
        ])
        let text = tokenizer.vocabulary.text(of: try StepPrompts(format: format).prompt(for: assignment).tokens)
        #expect(
            text.contains("User: And Ayr?\nThought: I look.\nCall: tide {\"port\": \"Ayr\"}\nResult: 7\nAnswer: At 7."))
        #expect(!text.contains("absent"))
    }

    @Test func aLookupStandsBeforeTheMessageWithTheOtherToolsThatMayFit() async throws {
        var search = Tide()
        search.traits.isLookup = true
        let lookup = Transcript.ToolCall(
            id: "1", metadata: ["lookup": true], toolName: "tide", arguments: GeneratedContent(properties: ["port": ""])
        )
        var other = Transcript.ToolDefinition(tool: Tide())
        (other.name, other.description) = ("ferries", "List the sailings.")
        let tokenizer = try tideEngine().tokenizer
        let format = try ChatFormat(tokenizer: tokenizer, path: "", contextSize: 8192)
        for (message, isNamed) in [("Which sailing is next?", true), ("Is the pub open?", false)] {
            let assignment = Assignment(continuing: [
                .instructions(.init(segments: [], toolDefinitions: [.init(tool: search), other])),
                .prompt(.init(segments: .init(text: message))), .toolCalls(.init([lookup])),
                .toolOutput(.init(id: "1", toolName: "tide", segments: .init(text: "At six."))),
            ])
            let text = tokenizer.vocabulary.text(of: try StepPrompts(format: format).prompt(for: assignment).tokens)
            let tools = isNamed ? "\n[Tools that may fit better]\nferries(port: str): List the sailings.\n" : ""
            #expect(text.contains("Background:\nAt six.\n\(tools)\nUser: \(message)"))
        }
    }

    @Test func aCallThatLoopsIsAbandoned() async throws {
        let model = try engine { _ in
            [
                Self.askTide.replacing("Oban", with: String(repeating: "ab ", count: 5_000)),
                "Thought: \(StepPrompts.loopThought)\nAnswer: No.",
            ]
        }.model()
        let session = LanguageModelSession(model: model, tools: [Tide()])
        #expect(try await session.respond(to: "When is the tide?").content == "No.")
        #expect(session.rounds.isEmpty)
    }

    @Test(arguments: [
        (0, "", false, "I cannot."), (0, "", true, "At six."), (0, "Use tide.", false, "At six."),
        (3, "", false, "At six."),
    ])
    func aModelDeclinesWhenNoneOfAFewToolsFits(spares: Int, instructions: String, fits: Bool, answer: String)
        async throws
    {
        let engine = try engine {
            $0.contains("HIGH AT SIX")
                ? [Self.answer] : [Self.askTide, "Thought: \(StepPrompts.unfitThought)\nAnswer: I cannot."]
        }
        engine.findsFit = fits
        let session = LanguageModelSession(
            model: try engine.model(), tools: [Tide()] + Self.spares.prefix(spares), instructions: instructions)
        #expect(try await session.respond(to: "How warm is the tide?").content == answer)
    }

    @Test(arguments: [("", "Wick"), ("Ask for the home port first.", "Oban")])
    func onlyToolsThatComeBareAreFirstCalledInTheModelsOwnFormat(advice: String, port: String) async throws {
        let engine = try tideEngine(own: Tide.block.replacing("Oban", with: "Wick"))
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(advice: advice)])
        #expect(try await session.respond(to: "When is the tide at Wick or Oban?").content == "At six.")
        #expect(session.rounds == [[.tide(port)]])
    }

    @Test func aChangeIsNeverWrittenInTheModelsOwnFormat() async throws {
        let engine = try engine(own: "<tool_call>\n" + #"{"name": "note", "arguments": {}}"# + "\n</tool_call>") { _ in
            [Self.answer]
        }
        let session = LanguageModelSession(model: try engine.model(), tools: [Tide(), Stub(changesState: true)])
        _ = try await session.respond(to: "What is left?")
        #expect(!session.rounds.joined().contains { $0.name == "note" })
    }

    @Test func anAnswerThatLoopsIsCutOffEarly() async throws {
        let model = try tideEngine(answer: Self.answer + String(repeating: " ab", count: 2_000)).model()
        let response = try await LanguageModelSession(model: model, tools: [Tide()]).respond(to: "When is the tide?")
        #expect(response.content.hasPrefix("At six. ab") && response.content.count < 400)
    }
}
