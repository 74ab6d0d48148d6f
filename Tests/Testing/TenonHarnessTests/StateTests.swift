import Foundation
import PluginTestSupport
import TenonHarness
import TenonJSON
import TenonPlugins
import TestSupport
import Testing

@Suite(.serialized) struct StateTests {
    typealias Check = PluginHarness.Check

    static let flaws: [(flaw: String, check: Check, words: String)] = [
        ("LOSES_UPDATES", .concurrency, "After the same calls in turn"),
        ("SHARES_DRAFT", .concurrency, "The list cannot be saved."),
        ("READER_WRITES", .effects, "Mark it changes_state"),
        ("LOOKUP_WRITES", .lookup, "A lookup runs unasked"),
        ("PREVIEW_WRITES", .previews, "Its preview changed"),
        ("PREVIEW_IS_MALFORMED", .previews, "neither a 'text' nor a 'diff'"),
        ("UNDO_DOES_NOTHING", .undo, "After its undo"),
        ("UNDO_ONLY_ONCE", .undo, "A second undo gave"),
        ("UNDO_LOSES_WORK", .undo, "wiped out a later call"),
        ("KEEPS_NO_RECORD", .undo, "kept no undo record"),
    ]

    private func harness(_ flaw: String, isPrivate: Bool, checks: [Check]) async throws -> PluginHarness {
        let flags = ["-DFLAW=\(flaw)", "-DPRIVATE=\(isPrivate ? 1 : 0)"]
        let library = try await PluginFixture.compile(source: Repository.fixture("list.c"), flags: flags)
        var harness = PluginHarness(library.path, options: .init())
        harness.checks = checks
        return harness
    }

    @Test(arguments: [false, true]) func theSoundPluginPasses(isPrivate: Bool) async throws {
        let checks: [Check] = [.concurrency, .effects, .lookup, .previews, .undo, .guidance]
        let findings = try await harness("NONE", isPrivate: isPrivate, checks: checks).run().findings
        #expect(Set(findings.map(\.check)) == Set(checks))
        #expect(findings.filter { $0.verdict != .passed }.map(\.description) == [])
    }

    @Test(arguments: flaws, [false, true])
    func aFlawFailsItsCheck(planted: (flaw: String, check: Check, words: String), isPrivate: Bool) async throws {
        let findings = try await harness(planted.flaw, isPrivate: isPrivate, checks: [planted.check]).run().findings
        #expect(findings.contains { $0.verdict == .failed && $0.message.contains(planted.words) }, "\(findings)")
    }

    @Test func onlyAToolThatSaysItReadsMayKeepACache() async throws {
        let body = #"""
            FILE *file = fopen(tenon_format(call, "%s/kept", tenon_data_folder(call)), "w");
            fclose(file);
            tenon_reply_text(call, "ok");
            """#
        for onlyReads in [true, false] {
            let tool: JSON = ["name": "work", "only_reads": .bool(onlyReads)]
            let manifest: JSON = ["name": "keeper", "permissions": ["data": true], "tools": [tool]]
            let finding = try await PluginHarness(manifest: manifest, body: body, checks: [.effects]).finding()
            #expect(finding.verdict == (onlyReads ? .passed : .failed), "\(finding)")
        }
    }

    @Test func theLastOfOverlappingWritesMayWin() async throws {
        let body = #"""
            const char *draft = tenon_format(call, "sign.%lu", (unsigned long)call->id);
            FILE *file = fopen(draft, "w");
            fputs(tenon_string(call, "words", ""), file);
            fclose(file);
            rename(draft, "sign");
            tenon_reply_text(call, "ok");
            """#
        let parameters: JSON = ["required": ["words"], "properties": ["words": ["type": "string"]]]
        let manifest: JSON = [
            "name": "sign", "concurrent": true, "permissions": ["write": ["."]],
            "tools": [["name": "work", "changes_state": true, "parameters": parameters]],
        ]
        let finding = try await PluginHarness(manifest: manifest, body: body, checks: [.concurrency]).finding()
        #expect(finding.message == "Overlapping calls left what the same calls leave in turn.")
    }

    @Test(arguments: [("prot", Check.guidance, "Did you mean 'port'?"), ("port", .abi, "not a valid call")])
    func aWorkedExampleMustBeACallThatAModelCanMake(key: String, check: Check, words: String) async throws {
        let step: JSON = ["tool": "work", "arguments": [key: 5], "output": "ok"]
        let manifest: JSON = [
            "name": "guided", "worked_examples": [["prompt": "Go.", "steps": [step], "answer": "Done."]],
            "tools": [["name": "work", "parameters": ["properties": ["port": ["type": "string"]]]]],
        ]
        let finding = try await PluginHarness(manifest: manifest, checks: [.guidance]).finding()
        #expect(finding.check == check && finding.verdict == .failed && finding.message.contains(words), "\(finding)")
    }

    static let saving: String = #"""
        FILE *file = fopen(DRAFT, "w");
        if (file && !fclose(file) && (!strcmp(DRAFT, "notes") || !rename(DRAFT, "notes"))) tenon_reply_text(call, "ok");
        else tenon_fail(call, "%m");
        """#

    @Test(arguments: ["notes", "notes.new"]) func aFileThatIsDeclaredAloneIsSavedInPlace(draft: String) async throws {
        let harness = try await PluginHarness(
            manifest: [
                "name": "saver", "permissions": ["write": ["notes"]],
                "tools": [["name": "work", "changes_state": true]],
            ],
            body: Self.saving.replacing("DRAFT", with: "\"\(draft)\""), checks: [.access])
        let finding = try await harness.finding()
        #expect(finding.verdict == (draft == "notes" ? .passed : .failed), "\(finding)")

        let user = try ScratchFolder()
        func call(allowing paths: String...) async -> String {
            var options = Plugin.Options(permissions: .init(write: paths))
            options.workingDirectory = user.url.path
            do { return try await Plugin(harness.plugin, options: options).output("work") } catch { return "\(error)" }
        }
        #expect(await call().hasSuffix("--allow-write \(user.url.path)"))
        #expect(await call(allowing: "notes").contains("Create it first, or allow the folder"))
        #expect(await call(allowing: user.url.path) == "ok")
        #expect(
            await call(allowing: "notes").hasSuffix(draft == "notes" ? "ok" : "pass --allow-write \(user.url.path)"))
    }
}
