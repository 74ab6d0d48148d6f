import Foundation
import TenonHarness
import TenonJSON
import TenonPlugins
import TestSupport
import Testing

struct ConfinementTests {
    /// Each tool succeeds only if it gets what its plugin declares. The socket is made and never connected.
    @Test(arguments: ["write", "network", "secret"])
    func generatedArgumentsGetAGrantOnlyWhenAsked(grant: String) async throws {
        let outside = try ScratchFolder()
        let (declaration, condition): ((String, JSON), String) =
            switch grant {
            case "write":
                (
                    ("permissions", ["write": [.string(outside.url.path)]]),
                    "fopen(\(JSON.string(outside["made"].path)), \"w\")"
                )
            case "network": (("permissions", ["network": true]), "socket(AF_INET, SOCK_STREAM, 0) >= 0")
            default: (("secrets", ["KEY"]), #"!strcmp(tenon_secret(call, "KEY"), "real")"#)
            }
        var harness = try await PluginHarness(
            manifest: ["name": "needy", declaration.0: declaration.1, "tools": [["name": "work", "examples": [[:]]]]],
            body: #"if (\#(condition)) tenon_reply_text(call, "ok"); else tenon_fail(call, "refused");"#,
            checks: [.examples, .access])
        let ungranted = try await harness.run().findings
        #expect(ungranted.map(\.verdict) == [.skipped, .passed])
        #expect(ungranted[0].message.contains(grant == "secret" ? "--secret KEY" : "--allow-"))

        harness.options = Plugin.Options(permissions: .init(write: [outside.url.path], network: true), secrets: ["KEY"])
        harness.options.environment["KEY"] = "real"
        harness.checks = [.arguments]
        #expect(try await harness.finding().verdict == .untested)
        #expect(outside.names == [])

        harness.checks = [.examples]
        #expect(try await harness.finding().verdict == .passed)
        harness.checks = [.examples, .arguments]
        #expect(try await harness.run().findings.map(\.verdict) == [.passed, .untested])
        harness.checks = [.arguments]
        harness.grantsGeneratedCalls = true
        #expect(try await harness.finding().verdict == .passed)
    }

    @Test func aPathThatTheUserConfiguredIsLeftAloneByGeneratedArguments() async throws {
        let user = try ScratchFolder()
        try user.write("keep", to: "docs/a.txt")
        var harness = PluginHarness("files", options: .init(permissions: .init(write: ["docs"])))
        harness.options.workingDirectory = user.url.path
        harness.options.configuration = ["files.root": "docs"]
        harness.checks = [.cases, .arguments]
        harness.tools = ["read_file", "write_file"]
        harness.sampleCount = 20
        let line = #"{"tool": "read_file", "arguments": {"path": "a.txt"}, "contains": "keep"}"#
        harness.caseFiles = [try user.write(line, to: "cases.jsonl")]
        let findings = try await harness.run().findings
        #expect(findings.map(\.verdict) == [.passed, .passed, .passed], "\(findings)")
        #expect(try FileManager.default.contentsOfDirectory(atPath: user["docs"].path) == ["a.txt"])
    }
}
