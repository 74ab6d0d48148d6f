import Foundation
import TenonHarness
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

@Suite(.serialized) struct ServerTests {
    typealias Check = PluginHarness.Check

    private func harness(_ flaw: String..., checks: [Check] = Check.allCases) async throws -> PluginHarness {
        // A version manager's python3 is a script that starts other programs, which the sandbox refuses.
        let python = try await ChildProcess(["python3", "-c", "import sys; print(sys.executable, end='')"]).outcome()
            .output
        let words = [python, Repository.fixture("server.py").path] + flaw
        var harness = PluginHarness(server: words.map(\.shellQuoted).joined(separator: " "), options: .init())
        harness.checks = checks
        harness.sampleCount = 30
        return harness
    }

    @Test func aSoundServerPassesEveryCheckThatApplies() async throws {
        let findings = try await harness("none").run().findings
        #expect(findings.filter { ![.passed, .skipped].contains($0.verdict) }.map(\.description) == [])
        let ran = Set(findings.filter { $0.verdict == .passed }.map(\.check))
        #expect(
            ran == [.abi, .manifest, .lint, .completion, .arguments, .cancellation, .concurrency, .effects, .memory])
    }

    @Test(arguments: [
        ("race", Check.concurrency, "After the same calls in turn"), ("liar", .effects, "Take away its readOnlyHint"),
        ("print", .completion, "Log to standard error"), ("twice", .completion, "twice"),
    ])
    func aFlawFailsItsCheck(flaw: String, check: Check, words: String) async throws {
        let findings = try await harness(flaw, checks: [check]).run().findings
        #expect(findings.contains { $0.verdict == .failed && $0.message.contains(words) }, "\(findings)")
    }

    @Test func aCrashIsShrunkToOneCharacter() async throws {
        var harness = try await harness("crash", checks: [.arguments])
        harness.tools = ["notes.add"]
        let finding = try await harness.finding()
        let arguments = try JSON(parsing: try #require(finding.arguments))
        let text = try #require(arguments["text"]?.string)
        #expect(text.unicodeScalars.count == 1 && text.utf8.count > 1)
        #expect(finding.message.contains("SIGABRT"))
        #expect(
            finding.replay?.hasPrefix("tenon test --mcp \(harness.plugin.shellQuoted) --tool notes.add --arguments")
                == true)
    }

    @Test func generatedArgumentsReachOnlyTheScratchFolder() async throws {
        let user = try ScratchFolder()
        var harness = try await harness("escape", user["notes"].path, checks: [.arguments])
        harness.options.permissions.write = [user.url.path]
        harness.tools = ["notes.add"]
        #expect(try await harness.finding().verdict == .untested)
        #expect(user.names == [])
        harness.grantsGeneratedCalls = true
        #expect(try await harness.finding().verdict == .passed)
    }

    @Test func aServerAtAnAddressIsRefusedAndNotReached() async throws {
        let server = try LoopbackServer { _, _ in }
        let error = await #expect(throws: TenonError.self) {
            try await PluginHarness(server: server.url.absoluteString).run()
        }
        #expect(error?.message.contains("Give the command that starts it") == true)
        #expect(server.requests.isEmpty)
    }

    @Test func aProgramThatIsNoServerFailsTheFirstCheck() async throws {
        let finding = try await PluginHarness(server: "false").finding()
        #expect(finding.check == .abi && finding.verdict == .failed)
    }
}
