import Foundation
import PluginTestSupport
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite struct RunTests {
    @Test func callsGoToStandardErrorAndTheAnswerToStandardOutput() async throws {
        let stage = try Stage(calculates("6*7"), says("It is 42."))
        let run = try await stage.tenon("run", "6 times 7?", "--plugin", "calculator")
        #expect(run.status == 0)
        #expect(run.output == "It is 42.\n")
        #expect(run.errors == "→ calculate {\"expression\": \"6*7\"}\n← 42\n")
    }

    @Test(arguments: [
        ("--strict", true), ("--allow-write=.", false), ("--quiet", false), ("--include=read_file", false),
    ])
    func aToolThatLacksAPermissionIsNamedWithItsFlag(flag: String, isNamed: Bool) async throws {
        let stage = try Stage(says("I cannot."))
        let run = try await stage.tenon("run", "Add milk to my list.", "--plugin", "files", flag)
        let note = /Not offered without --allow-write \S+: write_file, append_file, edit_file, revise_file\n/
        #expect(run.status == 0)
        #expect(run.errors.contains(note) == isNamed)
    }

    @Test func jsonReportsCallsAndFailures() async throws {
        let stage = try Stage(calculates("1/0"), calculates("6*7"), says("42."))
        let run = try await stage.tenon("run", "Go", "--plugin", "calculator", "--json", "--strict")
        let report = try run.json
        #expect(run.status == 0)
        #expect(
            report.object?.keys == [
                "answer", "stop", "unsupported", "calls", "lookups", "reasoning", "usage", "changes", "seconds",
            ])
        #expect(report["calls"]?.array?.first?.object?.keys == ["name", "arguments", "error"])
        #expect(
            report["calls"]?.array?.last == ["name": "calculate", "arguments": ["expression": "6*7"], "output": "42"])
    }

    @Test func strictFailsWhenAToolsLastCallDid() async throws {
        let stage = try Stage(calculates("1/0"), says("I cannot."))
        let run = try await stage.tenon("run", "Go", "--plugin", "calculator", "--json", "--strict")
        #expect(run.status == 1)
        #expect(run.errorCode == "tool_failed")
        #expect(try run.json["answer"] == "I cannot.")
    }

    @Test(arguments: [("1+1", "8", "repeated_call"), ("1+1", "1", "rounds")])
    func aGuardEndsTheTurnWithAnAnswer(expression: String, rounds: String, stop: String) async throws {
        let stage = try Stage { $1.stream($0.json["tools"] == nil ? says("Two.") : calculates(expression)) }
        let run = try await stage.tenon("run", "Go", "--plugin", "calculator", "--json", "--max-rounds", rounds)
        #expect(run.status == 3)
        #expect(try run.json["stop"]?.string == stop)
        #expect(try run.json["answer"] == "Two.")
    }

    @Test func theDeadlineEndsAStalledRun() async throws {
        let stage = try Stage { $1.stall() }
        let run = try await stage.tenon("run", "Go", "--json", "--deadline", "0.5")
        #expect(run.status == 3)
        #expect(try run.json["stop"] == "deadline")
    }

    @Test func requiredModeEndsThroughTheFinalAnswerTool() async throws {
        let stage = try Stage(calculates("1+1"), calls("final_answer", #"{"answer": "Two."}"#))
        let run = try await stage.tenon("run", "Hello", "--plugin", "calculator", "--mode", "required", "--json")
        #expect(run.status == 0)
        #expect(try run.json["answer"] == "Two.")
        #expect(try run.json["calls"]?.array?.count == 1)
        #expect([stage.toolNames(0), stage.toolNames(1)] == [["calculate"], ["calculate", "final_answer"]])
    }

    @Test func standardInputIsReadOnlyForADash() async throws {
        let stage = try Stage(says("Yes."))
        try await stage.tenon("run", "Sum up:", "-", input: "\u{FEFF}one\r\ntwo\r\n")
        try await stage.tenon("run", "Sum up:", input: "unread")
        #expect([stage.messages(0), stage.messages(1)] == [["Sum up:\n\none\ntwo"], ["Sum up:"]])
    }

    @Test(arguments: [false, true]) func aChangeNeedsApproval(isApproved: Bool) async throws {
        let stage = try Stage(calls("write_file", #"{"path": "a.txt", "content": "hi"}"#), says("Done."))
        let run = try await stage.tenon(
            "run", "Go", "--plugin", "files", "--allow-write", ".", isApproved ? "--yes" : "--strict")
        #expect((try? stage.text(of: "a.txt")) == (isApproved ? "hi" : nil))
        #expect(run.errors.contains("--yes") != isApproved)
    }

    @Test func toolsCanBeIncludedExcludedAndRenamed() async throws {
        let stage = try Stage(calls("sum", #"{"expression": "1+1"}"#), says("Two."))
        let run = try await stage.tenon(
            "run", "Go", "--plugin", "files", "--plugin", "calculator", "--include", "read_file", "--include",
            "files.list_files", "--exclude", "list_files", "--rename", "calculator.calculate=sum")
        #expect(stage.toolNames(0) == ["read_file", "sum"])
        #expect(run.errors.contains("← 2"))
    }

    @Test func twoToolsOfOneNameAreRefusedWithBothOwners() async throws {
        let run = try await Stage(says("")).tenon(
            "run", "Go", "--plugin", "files", "--plugin", "calculator", "--rename", "read_file=calculate", "--json")
        #expect(run.errorCode == "duplicate_tool")
        #expect(run.errors.contains("libfiles.so") && run.errors.contains("libcalculator.so"))
    }

    @Test(arguments: [SIGINT, SIGTERM]) func aSignalStopsTheRunAndSaysHowToGoOn(signal: Int32) async throws {
        let stage = try Stage { $1.stall() }
        let process = try stage.start("run", "Go", "--session", "talk.json", "--json")
        try #require(await eventually { !stage.server.requests.isEmpty })
        process.send(signal: signal)
        let run = await process.outcome()
        #expect(run.status == 130)
        #expect(run.errorCode == "interrupted")
        #expect(run.errors.contains("tenon resume") && stage.folder["talk.json.journal"].exists)
    }

    @Test(arguments: [
        (["run", "Hi", "--plugin", "files", "--yes-to", "append_file"], "not offered without --allow-write"),
        (["run", "Hi", "--plugn", "files"], "Did you mean '--plugin'?"), (["run", " "], "The prompt is empty."),
        (["run", "Hi", "there"], "Put quotes"), (["run", "Hi", "--max-tokens", "0"], "from 1 to"),
        (["run", "Hi", "--tool", "x", "--mode", "disallowed"], "--tool"), (["rnu"], "Did you mean 'run'?"),
    ])
    func wrongUsageSaysWhatToDo(words: [String], advice: String) async throws {
        let run = try await ChildProcess([tenonPath] + words).outcome()
        #expect(run.status == 2)
        #expect(run.errors.contains(advice))
    }

    @Test func bashCompletesCommandsFlagsAndChoices() async throws {
        let script = """
            source <("$0" completions bash)
            try() { COMP_WORDS=(tenon "$@"); COMP_CWORD=$#; _tenon; echo "${COMPREPLY[*]}"; }
            try ch; try run --max-r; try run --mode re; try bench ma; try run ''
            """
        let run = try await ChildProcess(["bash", "-c", script, tenonPath]).outcome()
        #expect(run.output == "chat\n--max-rounds\nrequired\nmasks\n\n")
    }
}
