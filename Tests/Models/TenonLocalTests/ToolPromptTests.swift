import TenonEngine
import TenonJSON
import TenonSession
import Testing

@testable import TenonLocal

struct ToolPromptTests {
    @Test func aSignatureLosesNothingOfItsSchema() {
        let tool = Stub(schema: [
            "title": "Arguments", "type": "object", "required": ["text", "place"], "additionalProperties": false,
            "properties": [
                "text": ["type": "string", "description": "What to note.\nKeep it short.", "maxLength": 80],
                "title": ["type": ["string", "null"]], "size": ["enum": ["S", "L"], "default": "S"],
                "days": ["type": "array", "items": ["type": "integer"]], "place": ["$ref": "#/$defs/place"],
            ],
            "$defs": ["place": ["type": "string"]],
        ])
        #expect(
            OfferedTool(.init(tool: tool)).signature == """
                note(text: str, title: str | None = None, size: "S" | "L" = "S", days: list[int] = None, place: any): \
                Takes a note.
                  text: What to note.
                  Keep it short. {"maxLength": 80}
                  place: {"$ref": "#/$defs/place"}
                  {"$defs": {"place": {"type": "string"}}}
                """)
    }

    @Test func plainAlternativesAreAUnion() {
        let tool = Stub(schema: [
            "type": "object",
            "properties": [
                "since": ["anyOf": [["type": "string"], ["type": "null"]]],
                "size": ["anyOf": [["type": "integer", "maximum": 9], ["type": "null"]]],
            ],
        ])
        let lines = OfferedTool(.init(tool: tool)).signature.split(separator: "\n")
        #expect(lines.first == "note(since: str | None = None, size: any = None): Takes a note.")
        #expect(lines.count == 2 && lines[1].contains(#""maximum": 9"#))
    }

    @Test func sharedWordsRankTools() {
        let index = WordIndex(["getStockPrice", "calculate_area of circles", "the weather", "the time"])
        let scores = index.scores(for: "The calculation of a circle")
        #expect(scores[1] == scores.max() && scores[0] == 0)
        #expect(index.scores(for: "stock prices").map { $0 > 0 } == [true, false, false, false])
        #expect(index.scores(for: "🌊") == [0, 0, 0, 0])
    }

    @Test func aPluginsInstructionsRankItsTools() {
        let tools = [("note", ""), ("open", "The files are boats.txt."), ("query", "The tables are berths.")].map {
            var definition = Transcript.ToolDefinition(tool: Stub(name: $0.0))
            definition.advice = $0.1
            return OfferedTool(definition)
        }
        #expect(ToolIndex(tools).ranking(for: "How many berths?").map(\.position) == [2])
        #expect(ToolIndex(tools).ranking(for: "Open berths").map(\.position) == [1, 2])
        #expect(ToolIndex(tools).ranking(for: "🌊").isEmpty)
    }

    @Test(arguments: [("", "NOTED"), ("Always call tide first.", "HIGH AT SIX")])
    func amongManyToolsOneThatTheInstructionsNameIsOffered(instructions: String, result: String) async throws {
        let spares: [any Tool] = (1..<100).map { Stub(name: "spare_\($0)", description: "Does job number \($0).") }
        let spare = "<tool_call>\n" + #"{"name": "spare_1", "arguments": {}}"# + "\n</tool_call>"
        let engine = try ScriptedEngine("hermes") { prompt in
            ["NOTED", "HIGH AT SIX"].first(where: prompt.contains)
                ?? (prompt.contains("high water") ? Tide.block : spare)
        }
        let session = LanguageModelSession(
            model: try engine.model(), tools: spares + [Tide()], instructions: instructions)
        #expect(try await session.respond(to: "Do my job at Oban.").content == result)
    }

    /// The first question shares words with the tool. For the others, only the model's descriptions do.
    @Test(arguments: [
        ("When is high water at Oban?", "", 500), ("Can I sail from Oban?", "get_tides", 100),
        ("Do the job with that number at Oban.", "do_job: Does a job. Then get_tides", 100),
    ])
    func amongManyToolsTheRightOneIsOfferedAndThePromptFits(question: String, wanted: String, count: Int) async throws {
        let spares: [any Tool] = (1..<count).map { Stub(name: "spare_\($0)", description: "Does job number \($0).") }
        let engine = try ScriptedEngine("hermes") { $0.contains("HIGH") ? "Six." : Tide.block }
        engine.wantedTools = wanted
        let session = LanguageModelSession(model: try engine.model(), tools: spares + [Tide()])
        #expect(try await session.respond(to: question).content == "Six.")
        #expect(session.rounds == [[.tide("Oban")]])
    }
}
