import Foundation
import PluginTestSupport
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct PluginCommandTests {
    private func library(_ name: String, flags: [String] = []) async throws -> String {
        let source = Repository.root.appending(path: "Tests/Tools/TenonPluginsTests/Fixtures/\(name).c")
        return try await PluginFixture.compile(source: source, flags: flags).path
    }

    @Test func callPrintsTheOutputAlone() async throws {
        let sum = try await tenon(
            "call", "calculator", "calculate", "-", input: "\u{FEFF}{\"expression\": \"6*7\"}\r\n")
        #expect(sum.status == 0 && sum.output == "42\n")
        for flag in ["--json", "--in-process"] {
            let printing = try await tenon("call", library("unruly"), "print", flag)
            #expect(printing.output == (flag == "--json" ? "{\"output\": \"result\"}\n" : "result\n"))
            #expect(printing.errors.contains("to output"))
        }
    }

    @Test(arguments: [
        (["calculater", "calculate"], 1, "plugin_not_found"), (["calculator", "add"], 1, "tool_not_found"),
        (["calculator", "calculate", "{"], 1, "invalid_input"), (["calculator", "calculate", "{}"], 1, "tool_failed"),
        (["sqlite", "list_tables"], 1, "invalid_input"), (["files", "write_file"], 1, "permission_needed"),
        (["files", "list_files", "--config", "root"], 2, "usage"),
        (["files", "list_files", "--allow-read="], 2, "usage"),
        (["files", "list_files", "--secret", "KEY=value"], 2, "usage"),
    ])
    func aFailedCallHasAStatusAndACode(words: [String], status: Int32, code: String) async throws {
        let outcome = try await ChildProcess([tenonPath, "call", "--json"] + words).outcome()
        #expect(outcome.status == status)
        #expect(try outcome.json["error"]?["code"] == .string(code))
    }

    @Test func aCallThatChangesThingsNeedsApproval() async throws {
        let scratch = try ScratchFolder()
        let call = [
            tenonPath, "call", "files", "write_file", #"{"path": "a.txt", "content": "6"}"#, "--allow-write", ".",
        ]
        let refused = try await ChildProcess(call, in: scratch.url).outcome()
        #expect(refused.status == 1 && refused.errors.contains("--yes") && scratch.names.isEmpty)
        #expect(try await ChildProcess(call + ["--yes"], in: scratch.url).outcome().status == 0)
        #expect(scratch.names == ["a.txt"])
    }

    @Test func toolsShowsSchemasAndNeedsWithoutAGrant() async throws {
        let tool = try await tenon("tools", "calculator", "--json").json.array?.first
        #expect(tool?["name"] == "calculate" && tool?["parameters"]?["required"] == ["expression"])
        let listing = try await tenon("tools", library("reaching", flags: [Self.needs])).output
        #expect(listing.contains("use the network (--allow-net)") && listing.contains("--secret TIDE_KEY"))
    }

    @Test func toolsSaysWhereAMaskIsWiderThanItsSchema() async throws {
        let schema: JSON = ["properties": ["ports": ["type": "array", "uniqueItems": true]]]
        let manifest: JSON = ["name": "tides", "tools": [["name": "compare", "parameters": schema]]]
        let plugin = try await PluginFixture.compile(manifest: manifest.text()).path
        #expect(try await tenon("tools", plugin).output.contains("#/properties/ports: uniqueItems"))
        let widenings = try await tenon("tools", plugin, "--json").json.array?.first?["widenings"]?.array
        #expect(widenings?.map { $0["pointer"] } == ["/properties/ports"])
    }

    @Test func anInstalledPluginKeepsItsGrantsUntilItIsReplacedOrRemoved() async throws {
        let home = try ScratchFolder()
        let source = try await library("reaching", flags: [Self.needs])
        let environment = ["TENON_HOME": home.url.path, "TIDE_KEY": "spring-tide-42"]
        func run(_ words: String...) async throws -> ChildProcess.Outcome {
            try await ChildProcess([tenonPath] + words, environment: environment).outcome()
        }
        #expect(try await run("plugins", "install", source, "--allow-net", "--secret", "TIDE_KEY").status == 0)
        #expect(try await run("call", "reaching", "leak").json["length"] == 14)
        #expect(try await run("plugins", "list").output.contains("may use the network, have the secret TIDE_KEY"))
        #expect(try !TextFile(home["plugins/reaching/installation.record"]).text.contains("spring"))

        #expect(try await run("plugins", "install", source, "--secret", "TIDE_KEY").errors.contains("--allow-net"))
        #expect(try await run("call", "reaching", "leak").errors.contains("--allow-net"))

        #expect(try await run("plugins", "remove", "..").status == 1)
        #expect(try await run("plugins", "remove", "reaching").status == 0)
        #expect(home["plugins"].children.isEmpty)
    }

    @Test(arguments: [SIGKILL, SIGINT]) func noWorkerOutlivesTheCommand(signal: Int32) async throws {
        let command = try await ChildProcess([tenonPath, "call", library("unruly"), "hang"])
        try #require(await eventually { command.errors.hasSuffix("\n") })
        let worker = try #require(command.errors.firstMatch(of: /unruly: (\d+)/).flatMap { Int32($0.1) })
        #expect(isRunning(worker))
        command.send(signal: signal)
        #expect(await command.outcome().status == (signal == SIGINT ? 130 : SIGKILL))
        #expect(try await eventually { !isRunning(worker) })
    }

    @Test func aKernelWithoutLandlockNeedsAnOptOut() async throws {
        let shim = try await PluginFixture.compile(source: Repository.fixture("no-landlock.c"))
        let call = [tenonPath, "call", "calculator", "calculate", #"{"expression": "1"}"#]
        let refused = try await ChildProcess(call, environment: ["LD_PRELOAD": shim.path]).outcome()
        #expect(refused.status == 1 && refused.errors.contains("pass --no-sandbox"))
        let optedOut = try await ChildProcess(call + ["--no-sandbox"], environment: ["LD_PRELOAD": shim.path]).outcome()
        #expect(optedOut.output == "1\n")
    }

    private static let needs = #"-DDECLARATIONS="\"secrets\": [\"TIDE_KEY\"], \"permissions\": {\"network\": true},""#
}
