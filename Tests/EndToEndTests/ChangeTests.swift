import Foundation
import PluginTestSupport
import TenonJSON
import TenonSupport
import TestSupport
import Testing

/// The host's account of changes, their previews and their undoing, with the manual's sign and a plugin that has neither.
@Suite(.timeLimit(.minutes(3))) struct ChangeTests {
    let sign: String
    let ledger: String

    init() async throws {
        let page = try TextFile(Repository.root.appending(path: "docs/plugins/changes.md")).text
        let source = try #require(page.components(separatedBy: "```").first { $0.hasPrefix("c\n") }).dropFirst()
        sign = try await PluginFixture.compile(text: String(source)).path
        ledger = try await PluginFixture.compile(source: Repository.fixture("ledger.c")).path
    }

    func sets(_ words: String) -> [JSON] { calls("set_sign", .string(#"{"words": "\#(words)"}"#)) }

    func signFile(_ stage: Stage) throws -> URL {
        try #require(stage.folder[".home/plugin-data"].children.first).appending(path: "sign")
    }

    func words(_ stage: Stage) throws -> String { (try? TextFile(signFile(stage)).text) ?? "" }

    /// Runs a command that takes no model.
    @discardableResult
    func plain(_ stage: Stage, _ words: String..., in folder: String = "") async throws -> ChildProcess.Outcome {
        try await ChildProcess([tenonPath] + words, in: stage.folder[folder], environment: stage.environment).outcome()
    }

    func outcomes(_ run: ChildProcess.Outcome) throws -> [JSON?]? {
        try run.json["changes"]?.array?.map { $0["outcome"] }
    }

    @Test func aRefusedChangeIsReportedWhateverTheModelSays() async throws {
        let run = try await Stage(sets("Open"), says("It is done.")).tenon(
            "run", "Go.", "--plugin", sign, "--quiet", "--json")
        #expect(try run.status == 5 && outcomes(run) == ["refused"])
        #expect(run.errors.contains(#"Change refused: set_sign {"words": "Open"}"#), "\(run.errors)")
    }

    @Test func undoGoesBackTurnByTurnInItsOwnFolder() async throws {
        let stage = try Stage(sets("One"), says("Done."), sets("Two"), sets("Three"), says("Done."))
        try stage.folder.write("", to: "other/file")
        for _ in 0..<2 { #expect(try await stage.tenon("run", "Go.", "--plugin", sign, "--yes").status == 0) }
        #expect(try await plain(stage, "undo", "--json", in: "other").errorCode == "nothing_to_undo")
        for expected in ["One", ""] {
            #expect(try await plain(stage, "undo").status == 0)
            #expect(try words(stage) == expected)
        }
        #expect(try await plain(stage, "undo", "--json").errorCode == "nothing_to_undo")
    }

    @Test func undoKeepsLaterWorkAndNamesWhatStays() async throws {
        let stage = try Stage(sets("Open"), calls("record", #"{"entry": "paid"}"#), says("Done."))
        try await stage.tenon("run", "Go.", "--plugin", sign, "--plugin", ledger, "--allow-write", ".", "--yes")
        try File.replace(signFile(stage), with: "Mine")
        let undo = try await plain(stage, "undo")
        #expect(
            undo.status == 5 && undo.errors.contains("Not reverted: record") && undo.errors.contains("changed since"))
        #expect(try words(stage) == "Mine")
        #expect(try await plain(stage, "undo", "--skip").status == 0)
        #expect(try await plain(stage, "undo", "--json").errorCode == "nothing_to_undo")
    }

    @Test func aConversationIsUndoneFromAnywhereAndForgetsTheTurn() async throws {
        let stage = try Stage(sets("Open"), says("Done."))
        try stage.folder.write("", to: "other/file")
        try await stage.tenon("run", "Open up.", "--plugin", sign, "--yes", "--session", "t.json")
        #expect(try await plain(stage, "undo", "--session", "../t.json", in: "other").status == 0)
        #expect(try words(stage) == "" && !stage.text(of: "t.json").contains("Open up."))
        #expect(try stage.text(of: "t.json").contains(sign))
    }

    @Test func whatAnEarlierReleaseRecordedIsUndone() async throws {
        let stage = try Stage(sets("Open"), says("Done."))
        try await stage.tenon("run", "Go.", "--plugin", sign, "--yes")
        let fixture = try TextFile(Repository.fixture("undo-1.json")).text.replacing(
            "FOLDER", with: stage.folder.url.path)
        let record = try #require(stage.folder[".home/undo"].children.first)
        try File.replace(record, with: fixture.replacing("TURN", with: TextFile(record).json()["turn"]?.string ?? ""))
        #expect(try await plain(stage, "undo", "--plugin", sign).status == 0)
        #expect(try words(stage) == "Earlier")
    }

    @Test func noChangeIsMadeWhoseUndoCannotBeStored() async throws {
        let stage = try Stage(sets("Open"), says("Done."))
        try stage.folder.write("", to: ".home/undo")
        let run = try await stage.tenon("run", "Go.", "--plugin", sign, "--yes", "--json")
        #expect(try run.status == 5 && outcomes(run) == ["failed"] && words(stage) == "")
    }

    @Test func removingAChatRemovesItsUndoRecords() async throws {
        let stage = try Stage(sets("Open"), says("Done."))
        try await stage.tenon("chat", "--plugin", sign, "--yes", input: "Go.\n")
        #expect(stage.folder[".home/undo"].children.count == 1)
        try await plain(stage, "sessions", "remove", "--all")
        #expect(stage.folder[".home/undo"].children.isEmpty)
    }

    @Test func aPauseShowsThePreviewAndAStaleOneIsRefused() async throws {
        let stage = try Stage(sets("Open"), says("Done."))
        let run = try await stage.tenon("run", "Go.", "--plugin", sign, "--session", "t.json", "--pause", "--json")
        #expect(try run.json["pending"]?["preview"] == "Replace '' with 'Open'")
        #expect(run.errors.contains("Waiting: set_sign\nReplace '' with 'Open'\n"))
        try File.replace(signFile(stage), with: "Mine")
        let resumed = try await stage.tenon("resume", "t.json", "--approve", "--json")
        #expect(try resumed.status == 5 && outcomes(resumed) == ["failed"] && words(stage) == "Mine")
    }

    @Test func anApprovalHoldsForTheCallThatWasWaiting() async throws {
        let stage = try Stage(
            calls("record", #"{"entry": "one", "waits": true}"#), calls("record", #"{"entry": "two"}"#), says("Done."))
        let run = try await stage.tenon(
            "run", "Go.", "--plugin", ledger, "--allow-write", ".", "--session", "t.json", "--pause", "--json")
        let first = try stage.start("resume", "t.json", "--approve")
        try #require(await eventually { stage.folder["ledger"].exists })
        let second = try stage.start("resume", "t.json", "--approve")
        try #require(await eventually { second.errors.contains("Waiting for another") })
        try stage.folder.write("", to: "go-on")
        #expect(await [first.outcome().status, second.outcome().status] == [4, 4])
        let id = try #require(try run.json["pending"]?["id"]?.string)
        #expect(try await stage.tenon("resume", "t.json", "--approve", "--call", id).status == 4)
        #expect(try !stage.text(of: "ledger").contains("two"))
    }

    @Test(arguments: [(false, "made", 0), (true, "unknown", 5)])
    func yesDoesNotApproveARepeat(timesOut: Bool, outcome: String, status: Int) async throws {
        let pays = calls("record", .string(#"{"entry": "paid", "waits": \#(timesOut)}"#))
        let stage = try Stage(pays, pays, pays, says("Paid."))
        let run = try await stage.tenon(
            "run", "Go.", "--plugin", ledger, "--allow-write", ".", "--yes", "--timeout", "2", "--json")
        #expect(try stage.text(of: "ledger").ranges(of: "paid").count == 1)
        #expect(
            try outcomes(run)?.first == .string(outcome) && outcomes(run)?.last == "refused" && run.status == status)
    }

    @Test(arguments: [["--no-save"], []]) func chatUndoesAndRetries(flags: [String]) async throws {
        let stage = try Stage(sets("One"), says("Done."), sets("Two"), says("Done."), sets("Three"), says("Done."))
        let command = stage.command(["chat", "--plugin", sign, "--yes"] + flags)
        let chat = try await ChildProcess(
            command, in: stage.folder.url, environment: stage.environment, input: "A\nB\n/retry\n/undo\n"
        ).outcome()
        #expect(chat.errors.ranges(of: "Reverted: set_sign").count == 2, "\(chat.errors)")
        #expect(try words(stage) == "One" && stage.folder[".home/undo"].exists == flags.isEmpty)
    }

    @Test func retryNeverRepeatsWhatCannotBeReverted() async throws {
        let stage = try Stage(
            calls("record", #"{"entry": "paid"}"#), says("Paid."), calls("record", #"{"entry": "paid up"}"#),
            says("Paid."))
        let chat = try await stage.tenon(
            "chat", "--plugin", ledger, "--allow-write", ".", "--yes", input: "Pay\n/retry\n/undo\n/retry\n")
        #expect(chat.errors.ranges(of: "not asked again").count == 2 && chat.errors.contains("Not reverted: record"))
        #expect(try stage.text(of: "ledger").ranges(of: "paid").count == 1)
    }

    @Test func aTypedPathStartsWhereItWasTyped() async throws {
        let writes = calls("write_file", #"{"path": "plan.txt", "content": "new"}"#)
        let stage = try Stage(
            says("Hi."), writes, says("Done."), calls("read_file", #"{"path": "plan.txt"}"#), says("Read."))
        try stage.folder.write("precious", to: "docs/plan.txt")
        try stage.folder.write("", to: "new/docs/other.txt")
        try await stage.tenon("run", "Hi", "--plugin", "files", "--session", "t.json")
        try await plain(
            stage, "run", "Write.", "--session", "../t.json", "--config", "files.root=docs", "--grant",
            "files.write=docs", "--yes", in: "new")
        #expect(
            try stage.text(of: "docs/plan.txt") == "precious" && stage.text(of: "new/docs/plan.txt").hasPrefix("new"))
        let later = try await plain(stage, "run", "Read.", "--session", "t.json", "--json")
        #expect(try later.json["calls"]?.array?.first?["output"]?.string?.contains("new") == true, "\(later.errors)")
    }

    @Test func privateDataPassesOnlyToItsOwnSource() async throws {
        let stage = try Stage(says("Hi."))
        try FileManager.default.copyItem(at: URL(filePath: sign), to: stage.folder["libother.so"])
        try await plain(stage, "plugins", "install", sign)
        try await plain(stage, "call", "sign", "set_sign", #"{"words": "Private"}"#, "--yes")
        try await plain(stage, "plugins", "remove", "sign")
        let other = try await plain(stage, "plugins", "install", "./libother.so")
        #expect(other.status == 1 && other.errors.contains("plugin-data/sign"))
        #expect(try await plain(stage, "plugins", "install", sign).status == 0)
    }

    @Test func aMisspeltExclusionHoldsOrIsNamed() async throws {
        let stage = try Stage(says("Hi."))
        let server: JSON = [
            "command": .string(tenonPath), "args": ["mcp", "--plugin", "clock"],
            "excludeTools": ["Add_Days ", "tides"],
        ]
        try stage.folder.write(JSON.object(["mcpServers": ["clock": server]]).text(), to: "mcp.json")
        let run = try await stage.tenon("run", "Hi", "--mcp-config", "mcp.json")
        #expect(stage.toolNames(0) == ["current_time", "days_between"] && run.errors.contains("'tides'"))
    }
}
