import Foundation
import TenonJSON
import TestSupport
import Testing

/// Files that were written for other tools, and what a script hands to `run` and `chat`.
@Suite(.timeLimit(.minutes(3))) struct ForeignInputTests {
    @Test(arguments: [
        (#""includeTools": ["add_days"]"#, ["add_days"]),
        (#""disabledTools": ["add_days", "days_between"]"#, ["current_time"]),
        (#""enabled": false"#, []), (#""sandboxEnabled": true"#, []),
        (#""timeout": 5, "tools": ["add_days"]"#, ["add_days"]),
    ])
    func anEditorsSettingsOnlyNarrow(field: String, tools: [String]) async throws {
        let stage = try Stage(says("Hi."))
        let settings = """
            { // Tools
              "servers": {
                "gone": {"command": "${workspaceFolder}/missing"},
                "asks": {"command": "x", "args": ["${input:tenon-unset}"]},
                "clock": {"command": "\(tenonPath)", "args": ["mcp", "--plugin", "clock"], \(field)},
              }}
            """
        try stage.folder.write(settings, to: ".vscode/mcp.json")
        let run = try await stage.tenon("run", "Hi", "--mcp-config", ".vscode/mcp.json")
        #expect(run.status == 0 && stage.toolNames(0) == tools, "\(run.errors)")
        #expect(run.errors.contains("gone") && run.errors.contains("TENON_UNSET"))
    }

    @Test(arguments: [
        ("tools: Read, Bash(git diff:*)\nmodel: sonnet", false), ("tools: ['edit', 'search']\ncolor: blue", true),
    ])
    func anotherToolsAgentGivesItsInstructionsAndNoTool(header: String, mayWrite: Bool) async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write("---\ndescription: Use when: reviewing\n\(header)\n---\nYou review.", to: "a.md")
        try await stage.tenon("run", "Hi", "--agent", "a.md")
        #expect(stage.messages().first == "You review." && stage.toolNames(0).isEmpty)
        try await stage.tenon("run", "Hi", "--agent", "a.md", "--plugin", "files", "--allow-write", ".")
        #expect(stage.toolNames(1).contains("read_file") && stage.toolNames(1).contains("write_file") == mayWrite)
    }

    @Test func aBadSkillCostsOnlyItself() async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write("---\nskills: skills\n---\nHelp.", to: "a.md")
        try stage.folder.write("---\ndescription: Knots: all kinds\n---\nTie.", to: "skills/knots/SKILL.md")
        try stage.folder.write("No header.", to: "skills/torn/SKILL.md")
        let run = try await stage.tenon("run", "Hi", "--agent", "a.md")
        #expect(run.status == 0 && run.errors.contains("torn"))
        #expect(stage.server.requests.first?.json.text().contains("Knots: all kinds") == true)
    }

    @Test func textThatIsNotUTF8IsRefusedUntilItsEncodingIsNamed() async throws {
        let scratch = try ScratchFolder()
        try Data([0x63, 0x61, 0x66, 0xE9]).write(to: scratch["a.txt"])
        let refused = try await tenon("call", "files", "read_file", #"{"path": "a.txt"}"#, in: scratch.url)
        #expect(refused.status == 1 && refused.errors.contains("encoding"))
        let read = try await tenon(
            "call", "files", "read_file", #"{"path": "a.txt", "encoding": "windows-1252"}"#, in: scratch.url)
        #expect(read.output == "café\n", "\(read.errors)")
    }

    @Test(arguments: ["b,−4", "b,(4)", "b,4-"]) func aSheetsLossesAreUnderstood(rows: String)
        async throws
    {
        let scratch = try ScratchFolder()
        try scratch.write("item,amount\na,10\n\(rows)\n", to: "a.csv")
        let sum = try await tenon(
            "call", "files", "query_csv", #"{"path": "a.csv", "sql": "SELECT sum(amount) AS s FROM csv"}"#,
            in: scratch.url)
        #expect(sum.output.hasPrefix("s\n6\n"))
    }

    @Test func anAttachmentStaysInsideItsFence() async throws {
        let stage = try Stage(says("Read."))
        try stage.folder.write("\u{FEFF}```\r\nOban\r\n", to: "a.md")
        try stage.folder.write("GIF89a", to: "b.gif")
        try await stage.tenon("run", "What is it?", "--attach", "a.md")
        #expect(stage.messages().last?.hasPrefix("The file a.md:\n````\n```\nOban\n````\n") == true)
        try await stage.tenon("run", "What is it?", "--attach", "b.gif")
        #expect(stage.server.requests.last?.json.text().contains("data:image/gif;base64,") == true)
    }

    @Test func runPrintsEventsOrNothingAndMentionsUnreadInput() async throws {
        let stage = try Stage { $1.stream($0.number % 2 == 0 ? calculates("6*7") : says("42.")) }
        let lines = try await stage.tenon("run", "Go.", "--plugin", "calculator", "--events").output.split(
            separator: "\n")
        #expect(
            try lines.map { try JSON(parsing: String($0)) }.map { $0["event"] ?? $0["answer"] } == [
                "call", "result", "42.",
            ])
        let quiet = try await stage.tenon("run", "Go.", "--plugin", "calculator", "--quiet")
        #expect(quiet.output == "42.\n" && quiet.errors.isEmpty)
        #expect(try await stage.tenon("run", "Go.", "--plugin", "calculator", input: "x").errors.contains("not read"))
    }

    @Test func chatAttachesRetriesClearsAndChangesItsModel() async throws {
        let stage = try Stage { $1.stream(says("Reply \($0.number).")) }
        try stage.folder.write("Oban", to: "a.txt")
        try await stage.tenon("chat", input: "/attach a.txt\nOne\n/retry\nTwo\n/clear\n/model other\nThree\n")
        #expect(
            stage.messages(0).count == 1 && stage.messages(0)[0].contains("Oban")
                && stage.messages(1) == stage.messages(0))
        #expect(stage.messages(2).dropFirst() == ["Reply 1.", "Two"])
        #expect(stage.messages(3) == ["Three"] && stage.server.requests.last?.json["model"] == "other")
    }
}
