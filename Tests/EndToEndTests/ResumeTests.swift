import Foundation
import PluginTestSupport
import TenonJSON
import TestSupport
import Testing

/// Turns that outlive their process, and approval that waits.
@Suite(.timeLimit(.minutes(3))) struct ResumeTests {
    static let writes = calls("append_file", #"{"path": "log.txt", "text": "entry"}"#)

    func entries(_ stage: Stage) throws -> Int { try stage.text(of: "log.txt").ranges(of: "entry").count }

    func paused() async throws -> Stage {
        let stage = try Stage(Self.writes, says("Done."))
        try stage.folder.write("", to: "log.txt")
        let run = try await stage.tenon(
            "run", "Log it.", "--plugin", "files", "--allow-write", ".", "--session", "t.json", "--pause", "--json")
        #expect(run.status == 4)
        #expect(try run.json["pending"]?["name"] == "append_file")
        #expect(try entries(stage) == 0)
        return stage
    }

    @Test func anotherProcessApprovesAndTheCallRunsOnce() async throws {
        let stage = try await paused()
        #expect(try await stage.tenon("resume", "t.json").status == 4)
        #expect(try await stage.tenon("resume", "t.json", "--approve").output == "Done.\n")
        #expect(try await stage.tenon("resume", "t.json", "--approve", "--json").errorCode == "nothing_to_resume")
        #expect(try entries(stage) == 1)
    }

    @Test func resumingKeepsTheTurnsLimitsAndTools() async throws {
        let stage = try Stage(
            Self.writes, calls("append_file", #"{"path": "log.txt", "text": "entry two"}"#), says("Done."))
        try stage.folder.write("", to: "log.txt")
        try await stage.tenon(
            "run", "Log it.", "--plugin", "files", "--allow-write", ".", "--session", "t.json", "--pause",
            "--max-rounds", "1")
        #expect(try await stage.tenon("resume", "t.json", "--plugin", "calculator").status == 1)
        #expect(try await stage.tenon("resume", "t.json", "--approve", "--yes").status == 3)
        #expect(try entries(stage) == 1)
    }

    @Test func aSecretInAFlagIsNeverSaved() async throws {
        let stage = try Stage(says("Hi."))
        try await stage.tenon(
            "run", "Hi", "--mcp", "API_TOKEN=sesame \(tenonPath) mcp --plugin clock", "--session", "t.json")
        #expect(try !(stage.text(of: "t.json") + stage.text(of: ".home/trusted-agents.json")).contains("sesame"))
        #expect(try await stage.tenon("run", "Hi", "--session", "t.json").errors.contains("--mcp with a secret"))
    }

    @Test func aDeniedCallIsExplainedToTheModel() async throws {
        let stage = try await paused()
        #expect(try await stage.tenon("resume", "t.json", "--deny").status == 5)
        #expect(stage.messages().last?.contains("did not allow") == true)
        #expect(try entries(stage) == 0)
    }

    @Test func processesThatResumeTogetherRunTheCallOnce() async throws {
        let stage = try await paused()
        let processes = try (1...4).map { _ in try stage.start("resume", "t.json", "--approve") }
        var statuses: [Int32] = []
        for process in processes { statuses.append(await process.outcome().status) }
        #expect(statuses.sorted() == [0, 1, 1, 1])
        #expect(try entries(stage) == 1)
    }

    @Test(arguments: [false, true]) func aFailedTurnKeepsItsCalls(startsOver: Bool) async throws {
        let stage = try Stage { request, response in
            guard request.number != 1 else { return response.send(status: 400, body: "No.".utf8) }
            response.stream(request.number == 0 ? Self.writes : says("Done."))
        }
        try stage.folder.write("", to: "log.txt")
        let run = try await stage.tenon(
            "run", "Log it.", "--plugin", "files", "--allow-write", ".", "--yes-to", "append_file", "--session",
            "t.json", "--json")
        #expect(try run.status == 1 && run.json["calls"]?.array?.map { $0["name"] } == ["append_file"])
        let next =
            startsOver
            ? try await stage.tenon("run", "And now?", "--session", "t.json")
            : try await stage.tenon("resume", "t.json")
        #expect(next.output == "Done.\n")
        #expect(stage.server.requests.last?.json["messages"]?.array?.contains { $0["role"] == "tool" } == true)
        #expect(try entries(stage) == 1)
    }

    @Test(arguments: [false, true]) func aCallOfUnknownOutcomeRunsAgainOnlyIfAsked(retries: Bool) async throws {
        let stage = try Stage(calls("record", #"{"entry": "a", "waits": true}"#), says("Done."))
        let ledger = try await PluginFixture.compile(source: Repository.fixture("ledger.c")).path
        let run = try stage.start(
            "run", "Go.", "--plugin", ledger, "--allow-write", ".", "--yes", "--session", "t.json")
        #expect(try await eventually { (try? stage.text(of: "ledger"))?.hasSuffix("\n") == true })
        run.send(signal: SIGKILL)
        _ = await run.outcome()
        try stage.folder.write("", to: "go-on")
        let resumed = try await stage.tenon("resume", "t.json", retries ? "--retry" : "--json")
        #expect(resumed.status == (retries ? 0 : 5) && resumed.errors.contains("outcome is unknown"))
        let lines = try stage.text(of: "ledger").split(separator: "\n")
        #expect(lines.count == (retries ? 2 : 1))
        #expect(Set(lines).count == 1, "A call keeps its identifier.")
    }

    @Test func aTornRecordIsDroppedAndOtherDamageRefused() async throws {
        let stage = try await paused()
        let name = try #require(stage.folder.names.first { $0.hasSuffix("journal") })
        let mode = try FileManager.default.attributesOfItem(atPath: stage.folder[name].path)[.posixPermissions]
        #expect(mode as? Int == 0o600)
        let journal = try stage.text(of: name)
        for damaged in [
            journal.replacing("entry", with: "other"), journal.replacing(#""version":2"#, with: #""version":3"#),
        ] {
            try stage.folder.write(damaged, to: name)
            #expect(try await stage.tenon("resume", "t.json", "--approve", "--json").errorCode == "invalid_journal")
            #expect(try stage.text(of: name) == damaged)
        }
        try stage.folder.write(journal + #"0123456789abcdef {"vers"#, to: name)
        #expect(try await stage.tenon("resume", "t.json", "--approve").status == 0)
        #expect(try entries(stage) == 1)
    }

    @Test func aJournalOfVersionOneResumes() async throws {
        let stage = try Stage(says("Done."))
        try stage.folder.write("", to: "log.txt")
        for (fixture, name) in [("paused-1.json", "t.json"), ("paused-1.journal", "t.json.journal")] {
            try FileManager.default.copyItem(at: Repository.fixture(fixture), to: stage.folder[name])
        }
        let run = try await stage.tenon("resume", "t.json", "--approve", "--plugin", "files", "--allow-write", ".")
        #expect(try run.output == "Done.\n" && entries(stage) == 1)
    }

    @Test func aConversationFromElsewhereGrantsNothing() async throws {
        let stage = try await paused()
        try FileManager.default.removeItem(at: stage.folder[".home"])
        let run = try await stage.tenon("resume", "t.json", "--approve")
        #expect(run.status == 1 && run.errors.contains("--allow-write"))
        #expect(try entries(stage) == 0)
    }

    @Test func chatsAreSavedContinuedAndRemoved() async throws {
        let stage = try Stage(says("Hello."))
        try await stage.tenon("chat", "--plugin", "calculator", input: "I am Ada.\n")
        try await stage.tenon("run", "Who am I?", "--continue")
        #expect(stage.messages().suffix(3) == ["I am Ada.", "Hello.", "Who am I?"])
        #expect(stage.toolNames(1) == ["calculate"])
        let listed = try await tenon("sessions", "--json", environment: stage.environment).json
        #expect(listed.array?.map { $0["opening"] } == ["I am Ada."])
        try await tenon("sessions", "remove", "--all", environment: stage.environment)
        #expect(try await tenon("sessions", "--json", environment: stage.environment).json == [])
    }

    @Test func anInstalledAgentRunsByNameOnTheModelOfTheSettings() async throws {
        let stage = try Stage(says("Aye."))
        let agent = try stage.folder.write("You are a pilot.", to: "crew/pilot.md")
        try stage.folder.write(#"{"model": "mock", "endpoint": "\#(stage.server.url)"}"#, to: ".home/settings.json")
        try await tenon("agents", "install", agent.path, environment: stage.environment)
        #expect(try await tenon("run", "Hi", "--agent", "pilot", environment: stage.environment).output == "Aye.\n")
        #expect(stage.messages().first == "You are a pilot.")
    }
}
