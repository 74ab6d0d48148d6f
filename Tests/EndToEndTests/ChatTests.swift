import Foundation
import PluginTestSupport
import TenonJSON
import TestSupport
import Testing

@Suite struct ChatTests {
    @Test func commandsChangeTheConversation() async throws {
        let stage = try Stage(says("One."), says("Two."), says("Three."))
        let lines = [
            "first", "second", "/undo", "/tols", "/tools", "/mode disallowed", "/etc/hosts?", "/save a b.json",
        ]
        let chat = try await stage.tenon("chat", "--plugin", "calculator", input: lines.joined(separator: "\n"))
        #expect(chat.status == 0)
        #expect(chat.errors.contains("Did you mean '/tools'?"))
        #expect(chat.output.contains("  calculate "))
        #expect(stage.messages() == ["first", "One.", "/etc/hosts?"])
        #expect([stage.toolNames(1), stage.toolNames(2)] == [["calculate"], []])
        #expect(try stage.text(of: "a b.json").contains("Three."))
    }

    @Test func saveNeverReplacesAnotherKindOfFile() async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write("my notes", to: "notes.txt")
        try await stage.tenon("chat", input: "Hi\n/save notes.txt\n")
        #expect(try stage.text(of: "notes.txt") == "my notes")
    }

    @Test func undoTakesBackAHandOver() async throws {
        let stage = try Stage(calls("hand_over_to_writer", "{}"), says("Written."), says("Hi."))
        try stage.folder.write("---\nhandOver: writer.md\n---\nYou analyse.", to: "analyst.md")
        try stage.folder.write("You write.", to: "writer.md")
        try await stage.tenon("chat", "--agent", "analyst.md", input: "Write\n/undo\nHi\n")
        #expect(stage.messages(1).first == "You write.")
        #expect(stage.messages(2) == ["You analyse.", "Hi"])
    }

    @Test func aTerminalGetsEditingApprovalAndInterruption() async throws {
        let stage = try Stage { request, response in
            switch request.number {
            case 0: response.stall()
            case 1: response.stream(calls("write_file", #"{"path": "a.txt", "content": "hi"}"#))
            default: response.stream(says("Saved \u{1B}[2J."))
            }
        }
        let terminal = try await Terminal(stage, "chat", "--plugin", "files", "--allow-write", ".")
        try await terminal.type("discarded", "C-c", after: "Ctrl-D leaves")
        try await terminal.type("sve café", "C-a", "Right", "a", "Enter", after: "To leave")
        try #require(await eventually { stage.server.requests.count == 1 })
        try await terminal.type("C-c")
        try await terminal.type("Up", "Enter", after: "undone")
        try await terminal.type("y", "Enter", after: "[y/N]")
        try await terminal.type("C-d", after: #"Saved \u001b[2J."#)
        // The first message is the plugin's instructions.
        #expect(stage.messages(1).dropFirst() == ["save café"])
        #expect(try stage.text(of: "a.txt") == "hi")
    }

    @Test func aTerminalShowsADiffInColourAndAsksAboutARepeat() async throws {
        let source = #"""
            #include <tenon_plugin.h>
            static void preview(tenon_call *call) { tenon_reply_preview(call, "-old\n+new", true, NULL); }
            static void renew(tenon_call *call) { tenon_reply_text(call, "Renewed."); }
            TENON_PLUGIN(
                TENON_JSON({"name": "p", "tools": [{"name": "renew", "changes_state": true, "preview": true}]}),
                {"renew", renew}, {"renew.preview", preview})
            """#
        let renews = calls("renew", "{}")
        let stage = try Stage(renews, renews, renews, says("Done."))
        let terminal = try await Terminal(stage, "chat", "--plugin", PluginFixture.compile(text: source).path)
        try await terminal.type("Renew it", "Enter", after: "Ctrl-D leaves")
        try await terminal.type("a", "Enter", after: "[y/N]")
        let screen = try await terminal.run("capture-pane", "-p", "-e")
        #expect(screen.contains("\u{1B}[32m+new"), "\(screen.debugDescription)")
        try await terminal.type("n", "Enter", after: "made earlier in this turn")
    }

    @Test func undoKeepsTheSummaryOfEarlierTurns() async throws {
        let stage = try Stage(says("Hello."), says("She is Ada."), says("Yes."))
        try stage.folder.write("---\nhistory: {summarizeAfter: 2}\n---\n", to: "a.md")
        let chat = try await stage.tenon("chat", "--agent", "a.md", input: "I am Ada\nOops\n/undo\n/undo\nWho?\n")
        #expect(chat.output.contains("Undid the last turn.\nThere is nothing to undo."))
        let seen = stage.messages().joined()
        #expect(seen.contains("She is Ada.") && seen.hasSuffix("Who?") && !seen.contains("Oops"))
    }

    @Test func anUnknownAgentIsNamedAsAMistake() async throws {
        let chat = try await Stage(says("Hi.")).tenon("chat", input: "/agent agnet\n")
        #expect(chat.errors.contains("There is no agent named 'agnet'."))
    }

    @Test(arguments: ["analyst", "librarian", "writer"])
    func aShippedAgentStarts(name: String) async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write("", to: "shop.db")
        let words = ["chat", "--agent", Repository.root.appending(path: "agents/\(name).md").path]
        let command = stage.command(words + (name == "analyst" ? ["--config", "sqlite.path=shop.db"] : []))
        let chat = try await ChildProcess(command, in: stage.folder.url, environment: stage.environment, input: "Hi")
            .outcome()
        #expect(chat.output == "Hi.\n", "\(chat.errors)")
        #expect(!stage.toolNames(0).isEmpty)
    }
}

/// A real terminal: a tmux server of the test's own, which ends with it.
private final class Terminal {
    private let tmux: [String]
    private let server: ChildProcess

    init(_ stage: Stage, _ words: String...) async throws {
        let socket = stage.folder[".tmux"]
        tmux = ["tmux", "-u", "-f", "/dev/null", "-S", socket.path]
        server = try ChildProcess(tmux + ["-D"], environment: stage.environment)
        try #require(await eventually { FileManager.default.fileExists(atPath: socket.path) })
        let start = tmux + ["-N", "new-session", "-d", "-x", "160", "-y", "50", "-c", stage.folder.url.path]
        try #require(
            await ChildProcess(start + ["env", "-u", "NO_COLOR"] + stage.command(words)).outcome().status == 0)
    }

    deinit { server.send(signal: SIGKILL) }

    func type(_ keys: String..., after cue: String = "") async throws {
        let deadline = ContinuousClock.now + .seconds(60)
        while !cue.isEmpty, case let screen = try await run("capture-pane", "-p"), !screen.contains(cue) {
            try #require(.now < deadline, "'\(cue)' never appeared in:\n\(screen)")
            try await Task.sleep(for: .milliseconds(50))
        }
        // The editor takes over the terminal just after the cue is printed.
        try await Task.sleep(for: .milliseconds(300))
        for key in keys { _ = try await run("send-keys", key) }
    }

    func run(_ words: String...) async throws -> String {
        try await ChildProcess(tmux + words).outcome().output
    }
}
