import Foundation
import TenonHarness
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

@Suite(.serialized) struct FlawTests {
    typealias Check = PluginHarness.Check

    static let flaws: [(flaw: String, check: Check, words: String)] = [
        ("REFUSES_TO_OPEN", .abi, "No room"),
        ("CRASHES_ON_CLOSE", .abi, "SIGABRT"),
        ("CHANGING_MANIFEST", .manifest, "differs from one load to the next"),
        ("WRONG_ANSWER", .examples, #"expected "berth 7", but got "berth 0""#),
        ("COMPLETES_TWICE", .completion, "completed twice"),
        ("COMPLETES_AGAIN_LATER", .completion, "completed twice"),
        ("NEVER_COMPLETES", .completion, "never completes"),
        ("BROKEN_UTF8", .completion, "not valid UTF-8"),
        ("BROKEN_JSON", .completion, "is JSON, and it is not"),
        ("CRASHES_AFTER_MANY_CALLS", .arguments, "after 51 calls"),
        ("DROPS_CANCELLED_CALL", .cancellation, "did not end a call that was cancelled"),
        ("SHARED_BUFFER", .concurrency, "With other calls running"),
        ("GLOBAL_COUNTER", .sessions, "share state"),
        ("LEAKS_MEMORY", .memory, "still grows"),
        ("LEAKS_DESCRIPTORS", .memory, "more files open"),
        ("READS_UNDECLARED", .access, "flawed.c, which it does not declare"),
        ("WRITES_UNDECLARED", .access, "write log.txt"),
        ("OPENS_SOCKET", .access, "use the network"),
    ]

    @Test func theSoundPluginPassesEveryCheck() async throws {
        var harness = try await PluginHarness(flaw: "NONE")
        let scratch = try ScratchFolder()
        let line = #"{"tool": "label", "arguments": {"text": "a", "number": 1}, "output": "a 1"}"#
        harness.caseFiles = [try scratch.write(line, to: "cases.jsonl")]
        let findings = try await harness.run().findings
        #expect(findings.map(\.check) == Check.allCases)
        #expect(
            findings.filter { $0.verdict != .passed }.map(\.check) == [.lookup, .previews, .undo, .guidance, .prompts])
        #expect(findings.allSatisfy { [.passed, .skipped].contains($0.verdict) })
    }

    @Test(arguments: flaws) func aFlawFailsItsCheck(flaw: String, check: Check, words: String) async throws {
        var harness = try await PluginHarness(flaw: flaw, checks: [check])
        if flaw == "NEVER_COMPLETES" { harness.options.timeout = .milliseconds(100) }
        let finding = try await harness.finding()
        #expect(finding.verdict == .failed, "\(finding)")
        #expect(finding.message.contains(words), "\(finding)")
        #expect(finding.replay?.contains("--check \(check) --seed 1") == true)
    }

    /// The flaws for the rest are in a manifest or a case file, so other suites have them.
    @Test func everyCheckHasAFlawThatItCatches() {
        #expect(
            Set((Self.flaws + StateTests.flaws).map(\.check)).union([.lint, .cases, .guidance, .prompts])
                == Set(Check.allCases))
    }

    @Test(arguments: [
        ("CRASHES_ON_LARGE_NUMBER", #"{"text": "", "number": 1000}"#, "It printed: out of bounds"),
        ("CRASHES_ON_LONG_TEXT", #"{"text": "\#(String(repeating: "a", count: 65))", "number": 0}"#, "SIGABRT"),
        ("HANGS_ON_NEGATIVE_NUMBER", #"{"text": "", "number": -1}"#, "timed out"),
    ])
    func aFailingInputIsShrunkAndCanBeReplayed(flaw: String, smallest: String, words: String) async throws {
        var harness = try await PluginHarness(flaw: flaw, checks: [.arguments])
        if flaw.hasPrefix("HANGS") { harness.options.timeout = .seconds(1) }
        let finding = try await harness.finding()
        let arguments = try #require(finding.arguments)
        #expect(try JSON(parsing: arguments) == JSON(parsing: smallest))
        #expect(finding.message.contains(words), "\(finding)")
        #expect(finding.replay?.contains("--tool label --arguments \(arguments.shellQuoted)") == true)
    }

    @Test func aToolThatOnlyGivesErrorsIsUntestedAndHasNotFailed() async throws {
        let report = try await PluginHarness(flaw: "ALWAYS_FAILS", checks: [.completion, .arguments]).run()
        #expect(report.findings.map(\.verdict) == [.passed, .untested])
        #expect(report.passed)
    }

    @Test func aSlowCallThatIgnoresCancellationGetsAWarning() async throws {
        let finding = try await PluginHarness(flaw: "IGNORES_CANCELLATION", checks: [.cancellation]).finding()
        #expect(finding.verdict == .warning, "\(finding)")
    }

    @Test func aLibraryThatIsNoPluginFailsTheABICheckAlone() async throws {
        let scratch = try ScratchFolder()
        let finding = try await PluginHarness(scratch.write("text", to: "libnot.so").path).finding()
        #expect(finding.check == .abi && finding.verdict == .failed)
    }

    @Test(arguments: [
        #"unsigned char coin; getrandom(&coin, 1, 0); tenon_reply_text(call, "%d", coin % 2);"#,
        #"int *count = *call->state ?: (*call->state = calloc(1, 4)); tenon_reply_text(call, "%d", ++*count);"#,
    ])
    func chanceAndASessionsOwnStateAreNoFlaws(body: String) async throws {
        let manifest: JSON = ["name": "varies", "concurrent": true, "tools": [["name": "work"]]]
        let report = try await PluginHarness(manifest: manifest, body: body, checks: [.concurrency, .sessions]).run()
        #expect(report.findings.map(\.verdict) == [.passed, .passed], "\(report.findings)")
    }
}
