import Foundation
import TenonEvaluations
import TenonJSON
import TenonSession
import TenonTesting
import TestSupport
import Testing

@Suite struct CaseTests {
    let folder: ScratchFolder
    static let tools =
        #"[{"name": "tide", "parameters": {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}}]"#

    init() throws { folder = try ScratchFolder() }

    func load(_ text: String) throws -> [Case] { try Case.load(from: folder.write(text, to: "mes essais/été.jsonl")) }

    func run(_ line: String, _ replies: ScriptedModel.Reply...) async throws -> CaseResult {
        let only = try #require(try load(line).first)
        let profile = LanguageModelSession.Profile { only.inlineTools ?? [Tide()] }

        let session = LanguageModelSession(profile: profile, defaultModel: ScriptedModel(replies))
        session.guards.policy = .answer
        return try await only.run(in: session)
    }

    @Test(arguments: [
        (#"{"port": "new-york."}"#, true, 0), (#"{"port": "Oban", "days": [1.0, 2]}"#, true, 0),
        (#"{"port": "Oban", "days": [2, 1]}"#, false, 0), (#"{"port": "Oban", "extra": 1}"#, false, 0),
        (#"{"port": 7}"#, false, 1),
    ])
    func inlineToolsStopAfterTheFirstReply(arguments: String, passes: Bool, invalid: Int) async throws {
        let expected = #"[{"name": "tide", "arguments": {"port": ["New York", "Oban"], "days": [[1, 2], ""]}}]"#
        let result = try await run(
            #"{"prompt": "?", "tools": \#(Self.tools), "expected": \#(expected)}"#, .call("tide", arguments))
        #expect(result.calls == [["name": "tide", "arguments": try JSON(parsing: arguments)]])
        #expect((result.passed, result.invalidCalls, result.error) == (passes, invalid, nil))
    }

    @Test func expectingNoCallMeansNone() async throws {
        let line = #"{"prompt": "?", "tools": \#(Self.tools), "expected": []}"#
        #expect(try await run(line, .answer("No.")).passed == true)
        let twice = try await run(line, .call("tide", #"{"port": "a"}"#) + .call("tide", #"{"port": "b"}"#))
        #expect((twice.passed, twice.calls.count) == (false, 2))
    }

    @Test func aCallThatIsCutOffIsNoChoiceToMakeNone() async throws {
        let line = #"{"prompt": "?", "tools": \#(Self.tools), "expected": []}"#
        let result = try await run(line, ScriptedModel.Reply.call("tide", "{").cutOff)
        #expect(result.passed == false)
        #expect(result.flaws == ["length"])
    }

    @Test(arguments: [("12 * 34", true), ("12/34", false)])
    func punctuationCountsForRealTools(given: String, passes: Bool) async throws {
        let line = #"{"prompt": "?", "expected": [{"name": "tide", "arguments": {"port": ["12*34"]}}]}"#
        #expect(try await run(line, .call("tide", #"{"port": "\#(given)"}"#), .answer("Done.")).passed == passes)
    }

    @Test func theWholeLoopMayRecoverAndFollowUp() async throws {
        let result = try await run(
            #"{"prompt": ["Tide?", "When?"], "expected": [{"name": "tide"}], "answer": "06:12"}"#,
            .call("tide", #"{"port": "Atlantis"}"#), .call("tide", #"{"port": "Oban"}"#), .answer("Found."),
            .answer("At 6:12."))
        #expect(result.passed == true)
        #expect(result.calls.map { $0["output"] ?? $0["error"] } == ["No such port.", "06:12"])
    }

    @Test func anErrorFailsEvenACaseThatExpectsNoCall() async throws {
        let result = try await run(#"{"prompt": "?", "expected": []}"#)
        #expect(result.passed == false)
        #expect(result.error?.contains("scripted model") == true)
    }

    @Test(arguments: [
        ("2516", "It is €2,516.00.", true), ("2516", "25160", false), ("35", "35.5", false), ("5", "It is -5.", false),
        (#""2025-07-03""#, "On 2025-7-3", true), (#""Mars""#, "Marsh", false), (#""東京""#, "首都は東京です", true),
        (#"["a", ["b", "c"]]"#, "C, then A", true), (#"["a", ["b", "c"]]"#, "b c", false), ("1", "1 or wrong", false),
    ])
    func answersMatchByWordAndValue(expected: String, answer: String, passes: Bool) async throws {
        #expect(
            try await run(#"{"prompt": "?", "answer": \#(expected), "excludes": "wrong"}"#, .answer(answer)).passed
                == passes)
    }

    @Test(arguments: [
        ("The query cannot be answered with the provided tools.", ["refusal"]),
        ("Sorry, I can’t do that.", ["refusal"]),
        ("<tool_call>[]", ["markup"]), (" ", ["empty"]), ("I can tell you: noon.", []),
    ])
    func badEndingsAreNamed(answer: String, flaws: [String]) async throws {
        #expect(try await run(#"{"prompt": "?"}"#, .answer(answer)).flaws == flaws)
    }

    @Test func aLoopIsAFlaw() async throws {
        let call = ScriptedModel.Reply.call("tide", #"{"port": "Oban"}"#)
        #expect(try await run(#"{"prompt": "?"}"#, call, call, call, call, .answer("Noon.")).flaws == ["loop"])
    }

    @Test func untidyFilesReadLikeCleanOnes() throws {
        let cases = try load(
            "\u{FEFF}\r\n{\"id\": 7, \"prompt\": \"a\"}  \r\n \t\r\n{\"prompt\": \"b\", \"source\": 1}")
        #expect(cases.map { $0.id + $0.prompts.joined() } == ["7a", "2b"])
    }

    @Test(arguments: [
        ("", "has no cases"), ("\n{\"id\": 1}", "line 2 needs the field 'prompt'"), ("{", "line 1, column"),
        (#"{"prompt": "a", "expcted": []}"#, "Did you mean 'expected'?"),
        (#"{"prompt": []}"#, "'prompt' must not be empty"),
        (#"{"prompt": "a", "tools": [{}]}"#, "'tools[0]' needs the field 'name'"),
        (#"{"prompt": "a", "answer": "?"}"#, "'answer' must hold a word"),
        ("{\"id\": 2, \"prompt\": \"a\"}\n{\"prompt\": \"a\"}", "repeats the id '2'"),
    ])
    func aBadFileSaysWhereAndWhy(text: String, message: String) {
        #expect(#expect(throws: TenonError.self) { try load(text) }?.message.contains(message) == true)
    }

    @Test func aRunResumesPastErrorsAndATornLine() async throws {
        let cases = try load("{\"prompt\": \"a\"}\n{\"prompt\": \"b\"}")
        let url = folder["results"]
        do {
            let file = try ResultsFile(url, cases: cases, settings: "x")
            let model = ScriptedModel([.answer("Once.")])
            for next in cases { try file.append(await next.run(in: LanguageModelSession(model: model)), of: next) }
            #expect(throws: TenonError.self) { try ResultsFile(url, cases: cases, settings: "x") }
        }
        let whole = try TextFile(url).text
        try folder.write(whole + #"{"id": "2", "cal"#, to: "results")
        #expect(try ResultsFile(url, cases: cases, settings: "x").finished.mapValues(\.answer) == ["1": "Once."])
        #expect(try TextFile(url).text == whole)
        #expect(
            #expect(throws: TenonError.self) { try ResultsFile(url, cases: cases, settings: "y") }?.message.contains(
                "other options") == true)
    }

    @Test func anotherKindOfFileIsLeftAlone() throws {
        let text = #"{"id": "a", "prompt": "a"}"#
        #expect(throws: TenonError.self) { try ResultsFile(folder.write(text, to: "cases"), cases: [], settings: "") }
        #expect(try TextFile(folder["cases"]).text == text)
    }

    @Test func theFirstResultsFormatStillLoads() throws {
        let url = Repository.fixture("results-1.jsonl")
        #expect(try ResultsFile.read(url).map(\.json) == TextFile(url).jsonLines().map(\.value))
    }

    @Test func noBundledTaskPassesByRepeatingItsPrompt() async throws {
        let cases = try ["household/tuning", "club/tuning"].flatMap {
            try Case.load(from: Repository.root.appending(path: "evaluations/\($0).jsonl"))
        }
        #expect(Set(cases.map(\.id)).count == 68)
        for task in cases where task.category != "chat" {
            let parrot = ScriptedModel { _ in .answer(task.prompts.joined(separator: " ")) }
            #expect(try await task.run(in: LanguageModelSession(model: parrot)).passed == false, "\(task.id)")
        }
    }
}
