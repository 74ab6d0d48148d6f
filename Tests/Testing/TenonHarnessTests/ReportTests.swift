import Foundation
import FoundationXML
import PluginTestSupport
import TenonJSON
import TenonTesting
import TestSupport
import Testing

struct ReportTests {
    @Test func jsonAndJUnitCarryEveryFinding() async throws {
        let report = try await PluginHarness(flaw: "REFUSES_TO_OPEN", checks: [.abi, .memory]).run()
        #expect(report.summary == "flawed: 1 skipped, 1 failed (seed 1).")
        #expect(report.json["passed"] == false)
        #expect(report.json["checks"]?.array?.map { $0["verdict"] } == ["failed", "skipped"])

        let document = try XMLDocument(xmlString: report.junit)
        #expect(try document.nodes(forXPath: "//testcase").count == 2)
        #expect(try document.nodes(forXPath: "//skipped").count == 1)
        let failure = try #require(try document.nodes(forXPath: "//testcase[@name='abi']/failure").first?.stringValue)
        #expect(failure.contains("No room <&\u{FFFD}>."))
    }

    @Test func aFailedCheckIsAnIssueInSwiftTesting() async throws {
        let harness = try await PluginHarness(flaw: "WRONG_ANSWER")
        try await withKnownIssue {
            try await harness.expectToPass(.examples)
        } matching: { issue in
            issue.comments.contains { $0.rawValue.contains(#"expected "berth 7""#) }
        }
    }

    @Test(.serialized, arguments: ["calculator", "clock", "files", "libm", "sqlite", "text"])
    func everyBundledPluginPasses(name: String) async throws {
        if name == "text", try await !PluginFixture.hasCargo { try Test.cancel("There is no cargo to build it.") }
        try await PluginFixture.buildBundled()
        let scratch = try ScratchFolder()
        var harness = PluginHarness(name, options: .init())
        // One tool has the model rewrite a file, so it needs a case that says what the model answers.
        let revision: JSON = [
            "plugin": "files", "tool": "revise_file", "arguments": ["path": "port.txt", "request": "Make it Mull."],
            "files": ["port.txt": "Oban\n"], "ask": "```\nMull\n```", "contains": "+Mull",
        ]
        harness.caseFiles = [try scratch.write(revision.text(), to: "cases.jsonl")]
        defer { extendLifetime(scratch) }
        let report = try await harness.expectToPass()
        #expect(report.findings.filter { ![.passed, .skipped].contains($0.verdict) }.map(\.description) == [])
    }
}
