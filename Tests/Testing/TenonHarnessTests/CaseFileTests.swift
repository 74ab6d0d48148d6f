import Foundation
import TenonHarness
import TenonSupport
import TestSupport
import Testing

struct CaseFileTests {
    private let lines = [
        #"{"tool": "label", "arguments": {"text": "é", "number": 1}, "output": "é 1"}"#,
        #"{"tool": "label", "arguments": {"text": "pier", "number": 2}, "contains": "r 2"}"#,
        #"{"tool": "label", "arguments": {"text": 3, "number": 3}, "error": "must be a string"}"#,
    ]

    private func run(_ text: String, flaw: String = "NONE") async throws -> PluginHarness.Finding {
        let scratch = try ScratchFolder()
        var harness = try await PluginHarness(flaw: flaw, checks: [.cases])
        harness.caseFiles = [try scratch.write(text, to: "déjà vu/my cases.jsonl")]
        defer { extendLifetime(scratch) }
        return try await harness.finding()
    }

    @Test func aFileSavedOnWindowsReadsLikeACleanOne() async throws {
        let clean = try await run(lines.joined(separator: "\n"))
        let untidy = try await run("\u{FEFF}\r\n" + lines.joined(separator: "  \r\n \r\n") + "\r\n")
        #expect(clean.message == "3 of 3 cases in my cases.jsonl held.")
        #expect(untidy.description == clean.description)
    }

    @Test func everyCaseThatDoesNotHoldIsNamedByItsLine() async throws {
        let finding = try await run(lines.joined(separator: "\n\n"), flaw: "WRONG_ANSWER")
        #expect(finding.verdict == .failed)
        #expect(finding.message.contains(#"line 1: expected "é 1", but got "é 0""#))
        #expect(finding.message.contains(#"line 3: expected an output with "r 2""#))
    }

    @Test func theManualsCasesHold() async throws {
        let page = try TextFile(Repository.root.appending(path: "docs/plugins/testing.md")).text
        let scratch = try ScratchFolder()
        var harness = PluginHarness("files")
        harness.caseFiles = [
            try scratch.write("\(try #require(page.firstMatch(of: /```jsonl([^`]*)/)).1)", to: "c.jsonl")
        ]
        harness.checks = [.cases]
        #expect(try await harness.finding().message == "2 of 2 cases in c.jsonl held.")
    }

    @Test(arguments: [
        (#"{"tool": "lable"}"#, "Did you mean 'label'?"), (#"{"tool": "label", "ouput": 1}"#, "Did you mean 'output'?"),
        (#"{"tool": "label", "files": {"../a": ""}}"#, "inside the scratch folder"), ("{", "column"),
    ])
    func aMalformedCaseIsRefused(line: String, words: String) async throws {
        let error = await #expect(throws: TenonError.self) { try await run("\(lines[0])\n\(line)") }
        #expect(error?.message.contains("line 2") == true)
        #expect(error?.message.contains(words) == true)
    }
}
