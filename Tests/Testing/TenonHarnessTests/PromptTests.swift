import Foundation
import PluginTestSupport
import TenonHarness
import TenonSupport
import TenonTesting
import TestSupport
import Testing

struct PromptTests {
    private static let line: String =
        #"{"prompt": "Show my list.", "expected": [{"name": "show_items"}], "answer": "jam"}"#

    private func finding(_ lines: String..., script: [ScriptedModel.Reply]?) async throws -> PluginHarness.Finding {
        let scratch = try ScratchFolder()
        let library = try await PluginFixture.compile(
            source: Repository.fixture("list.c"), flags: ["-DFLAW=NONE", "-DPRIVATE=1"])
        var harness = PluginHarness(library.path, options: .init())
        harness.checks = [.prompts]
        harness.caseFiles = [try scratch.write(lines.joined(separator: "\n"), to: "cases.jsonl")]
        harness.model = script.map { ScriptedModel($0) }
        defer { extendLifetime(scratch) }
        return try await harness.finding()
    }

    @Test func promptsAreSkippedWithoutAModel() async throws {
        let finding = try await finding(Self.line, script: nil)
        #expect(finding.verdict == .skipped && finding.message.contains("--model"))
    }

    @Test func aPromptMeetsTheStateThatTheCallsAboveItLeft() async throws {
        let finding = try await finding(
            #"{"tool": "add_item", "arguments": {"item": "jam"}}"#, Self.line,
            script: [.call("show_items"), .answer("Tea.")])
        #expect(finding.verdict == .failed && finding.message.contains("Called: show_items({}) → jam"), "\(finding)")
    }

    @Test func theRightCallAndAnswerPass() async throws {
        #expect(try await finding(Self.line, script: [.call("show_items"), .answer("Only jam.")]).verdict == .passed)
    }

    @Test func theReportNamesTheToolsThatWereConfused() async throws {
        let finding = try await finding(
            Self.line, script: [.call("find_items", #"{"words": "all"}"#), .answer("Only jam.")])
        #expect(finding.verdict == .failed)
        #expect(finding.message.contains("It called find_items in place of show_items."), "\(finding)")
    }

    @Test func theReportNamesTheArgumentsThatWereConfused() async throws {
        let scratch = try ScratchFolder()
        var harness = try await PluginHarness(flaw: "NONE", checks: [.prompts])
        let line = #"""
            {"prompt": "Label it.", "tools": [{"name": "move", "parameters": {"properties": {"from": {}, "to": {}, "day": {}}}}],
             "expected": [{"name": "move", "arguments": {"from": ["Oban"], "to": ["Mull"], "day": ["Monday"]}}]}
            """#
        harness.caseFiles = [try scratch.write(line.replacing("\n", with: ""), to: "cases.jsonl")]
        harness.model = ScriptedModel([.call("move", #"{"from": "Mull", "to": "Skye"}"#)])
        let message = try await harness.finding().message
        #expect(message.contains(#"it gave 'from' the value "Mull", which belongs in 'to'."#), "\(message)")
        #expect(message.contains(#"it gave 'to' the value "Skye" in place of "Mull"."#))
        #expect(message.contains("it left out 'day'."))
        extendLifetime(scratch)
    }

    @Test func anExpectedToolMustExist() async throws {
        let error = await #expect(throws: TenonError.self) {
            try await finding(Self.line.replacing("show_items", with: "show_item"), script: nil)
        }
        #expect(error?.message.contains("Did you mean 'show_items'?") == true)
    }
}
