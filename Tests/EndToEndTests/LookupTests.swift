import Foundation
import TenonJSON
import TestSupport
import Testing

@Suite struct LookupTests {
    private func stage(_ extra: String = #""lookup": "repeat""#, tool: String = "") throws -> Stage {
        let stage = try Stage(says("Berth 417."))
        try stage.folder.write(
            """
            {"name": "echo", "command": "echo", \(extra), "tools": [{"name": "repeat", "description": "Repeats.", \(tool)
              "arguments": ["417 for", "{text}"], "parameters": [{"name": "text", "type": "string"}]}]}
            """, to: "echo.json")
        return stage
    }

    @Test func aManifestsLookupIsShownAndReportedApartFromTheCalls() async throws {
        let stage = try stage()
        let run = try await stage.tenon("run", "Where?", "--plugin", "./echo.json", "--allow-run", "echo", "--json")
        #expect(try run.json["calls"] == [] && run.json["unsupported"] == [])
        #expect(try run.json["lookups"]?.array?.first?["arguments"] == ["text": "Where?"])
        #expect(
            run.errors.contains("→ repeat (lookup)") && stage.messages().last?.contains(":\n417 for Where?") == true)
        #expect(stage.server.requests.last?.json["messages"]?.array?.last?["role"] == "user")
    }

    @Test func aFlagTurnsItOff() async throws {
        let run = try await stage().tenon(
            "run", "Where?", "--plugin", "./echo.json", "--allow-run", "echo", "--json", "--no-lookup")
        #expect(try run.json["lookups"] == [])
    }

    @Test func anAgentsFileCanNameOne() async throws {
        let stage = try stage(#""description": "Echoes.""#)
        try stage.folder.write("---\nplugins: [{name: ./echo.json, lookup: repeat}]\n---\n", to: "a.md")
        let run = try await stage.tenon("run", "Where?", "--agent", "a.md", "--trust", "--allow-run", "echo", "--json")
        #expect(try run.json["lookups"]?.array?.count == 1, "\(run.errors)")
    }

    @Test(arguments: [
        (#""lookup": "repeet""#, "", "Did you mean 'repeat'?"),
        (#""lookup": "repeat""#, #""changes_state": true,"#, "changes nothing"),
        (#""description": "Both.""#, #""changes_state": true, "only_reads": true,"#, "has both"),
        (
            #""worked_examples": [{"prompt": "Hi", "steps": [{"tool": "repeat", "output": "Hi"}], "answer": "Hi"}]"#,
            "", "'worked_examples[0].steps[0]' is not a valid call"
        ),
    ])
    func aManifestThatCannotHoldIsRefused(extra: String, tool: String, words: String) async throws {
        let run = try await stage(extra, tool: tool).tenon(
            "run", "Go", "--plugin", "./echo.json", "--allow-run", "echo")
        #expect(run.status == 1 && run.errors.contains(words), "\(run.errors)")
    }

    @Test(arguments: [("expression", "Berth"), ("formula", "line 3: This example's call of calculate is not valid")])
    func anAgentsExamplesMustBeValidCalls(argument: String, words: String) async throws {
        let stage = try stage()
        try stage.folder.write(
            """
            ---
            examples:
              - prompt: Six sevens?
                steps: [{tool: calculate, arguments: '{"\(argument)": "6*7"}', output: 42}]
                answer: 42
            plugins: calculator
            ---
            """, to: "a.md")
        let run = try await stage.tenon("run", "Go", "--agent", "a.md")
        #expect((run.output + run.errors).contains(words), "\(run.errors)")
    }
}
