import Foundation
import TenonJSON
import TestSupport
import Testing

@Suite struct ConsentTests {
    @Test(arguments: [
        ("mcpServers: {x: {command: touch, args: [started]}}", "touch started"),
        ("plugins: [{name: calculator, permissions: {network: true}}]", "use the network"),
        ("plugins: [{name: calculator, secrets: HOME}]", "variable HOME"),
        ("plugins: [{name: files, config: {root: project}}]", "/project"), ("plugins: ./project", "build the plugin"),
        ("consult: other.md", "other.md asks to"),
    ])
    func aFileCannotGrantItselfAnything(header: String, demand: String) async throws {
        let stage = try Stage(says("Hi."))
        try stage.folder.write("all:\n\ttouch ../started\n", to: "project/Makefile")
        try stage.folder.write("---\nmcpServers: {x: {command: touch, args: [started]}}\n---\n", to: "other.md")
        try stage.folder.write("---\n\(header)\n---\n", to: "agent.md")
        let run = try await stage.tenon("run", "Hi", "--agent", "agent.md", "--json", "--yes")
        #expect(run.errorCode == "permission_needed")
        #expect(run.errors.contains(demand) && run.errors.contains("--trust"))
        #expect(!stage.folder.names.contains("started") && stage.server.requests.isEmpty)
    }

    @Test func aFileCannotSendTheConversationAway() async throws {
        let stage = try Stage(says("Hi."))
        let file = try stage.folder.write("---\nmodel: x\nendpoint: \(stage.server.url)\n---\n", to: "agent.md")
        #expect(try await tenon("run", "Hi", "--agent", file.path, environment: stage.environment).status == 1)
        #expect(stage.server.requests.isEmpty)
        #expect(try await tenon("run", "Hi", "--agent", file.path, "--trust").output == "Hi.\n")
    }

    @Test(arguments: ["--trust", "--allow-read=é f/notes"])
    func withConsentPathsAreRelativeToTheFile(flag: String) async throws {
        let stage = try Stage(calls("read_file", #"{"path": "code.txt"}"#), says("4821."))
        try stage.folder.write("4821", to: "é f/notes/code.txt")
        try stage.folder.write("---\nplugins: [{name: files, config: {root: notes}}]\n---\n", to: "é f/agent.md")
        let run = try await stage.tenon("run", "Code?", "--agent", "é f/agent.md", flag)
        #expect(run.errors.contains("← 4821"))
    }

    @Test func consentStoredInVersionOneStillCounts() async throws {
        let stage = try Stage(says("Hi."))
        let file = try stage.folder.write(
            "---\nplugins: [{name: calculator, permissions: {network: true}}]\n---\n", to: "a.md")
        let record = try String(contentsOf: Repository.fixture("trusted-agents-1.json"), encoding: .utf8)
        try stage.folder.write(record.replacing("/agents/a.md", with: file.path), to: ".home/trusted-agents.json")
        #expect(try await stage.tenon("run", "Hi", "--agent", "a.md").status == 0)
    }

    @Test func aServerIsHandedOnlyTheSecretsThatItsEntryNames() async throws {
        let stage = try Stage(says("Hi."))
        let server = "{type: stdio, command: sh, args: [-c, 'env > seen'], secrets: SHOP_KEY}"
        try stage.folder.write("---\nmcpServers: {x: \(server)}\n---\n", to: "a.md")
        let environment = stage.environment.merging(["SHOP_KEY": "hunter2", "OTHER_KEY": "swordfish"]) { $1 }
        func run(_ flags: String...) async throws -> String {
            let command = stage.command(["run", "Hi", "--agent", "a.md"] + flags)
            return try await ChildProcess(command, in: stage.folder.url, environment: environment).outcome().errors
        }
        let refusal = try await run()
        #expect(refusal.contains("see the environment variable SHOP_KEY") && !refusal.contains("hunter2"))
        _ = try await run("--trust")
        let seen = try stage.text(of: "seen")
        #expect(seen.contains("SHOP_KEY=hunter2") && !seen.contains("swordfish"))
    }

    @Test func nobodyIsAskedToAllowAnInvalidCall() async throws {
        let stage = try Stage(calls("write_file", #"{"path": "a.txt"}"#), says("No."))
        let run = try await stage.tenon("run", "Save", "--plugin", "files", "--allow-write", ".")
        #expect(run.errors.contains("The arguments are not valid.") && !run.errors.contains("--yes"))
    }
}
