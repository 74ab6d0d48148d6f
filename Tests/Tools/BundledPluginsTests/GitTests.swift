import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct GitTests {
    let scratch: ScratchFolder

    init() async throws {
        scratch = try ScratchFolder()
        try await shell("git init -q -b main && git config user.name Ada && git config user.email ada@example.invalid")
    }

    private func shell(_ script: String) async throws {
        let outcome = try await ChildProcess(["sh", "-ec", script], in: scratch.url).outcome()
        try #require(outcome.status == 0, "\(outcome.errors)")
    }

    private func git(in folder: String = "", _ isolation: Plugin.Isolation = .sandboxed) async throws -> Plugin {
        try await Plugin("git", options: .init(isolation: isolation, configuration: ["root": scratch[folder].path]))
    }

    @Test func namesAreShownAndTakenAsTheyAre() async throws {
        try await shell(
            """
            echo a | tee Tromsø.md '[id].md' i.md; git add .; git commit -qm One
            echo b > i.md; git commit -qam Two; echo c | tee Tromsø.md '[id].md' i.md
            """)
        let git = try await git()
        #expect(try await git.output("git_status").contains("Tromsø.md"))
        #expect(try await git.output("git_diff", ["path": "Tromsø.md"]).contains("+++ b/Tromsø.md"))
        #expect(try await !git.output("git_diff", ["path": "[id].md"]).contains("b/i.md"))
        #expect(try await !git.output("git_log", ["path": "[id].md"]).contains("Two"))
    }

    @Test func theLogSaysWhatItLeavesOutAndFindsAnAuthor() async throws {
        try await shell(
            """
            git commit -q --allow-empty -m First --author 'Grace (QA) <grace@example.invalid>'
            for n in $(seq 22); do git commit -q --allow-empty -m "Step $n"; done
            """)
        let git = try await git()
        #expect(try await git.output("git_log").hasSuffix("Step 3\n(These are the latest 20 of 23 commits.)"))
        #expect(try await git.output("git_log", ["count": 23]).hasSuffix("First"))
        #expect(try await git.output("git_log", ["author": "grace (qa)"]).wholeMatch(of: /.* by Grace .*First/) != nil)
        #expect(try await git.output("git_log", ["author": "Linus"]) == "No commit matches.")
    }

    @Test func aSubfolderNamesItsRepository() async throws {
        try await shell("mkdir docs; git commit -q --allow-empty -m One")
        #expect(try await git(in: "docs").failure("git_log")?.hasSuffix("git.root=\(scratch.url.path)") == true)
    }

    @Test(arguments: [Plugin.Isolation.sandboxed, .unsandboxed])
    func noHookOrFilterRunsAndNoFalseChangeShows(isolation: Plugin.Isolation) async throws {
        try await shell(
            """
            git config filter.up.clean 'tr a-z A-Z'; echo '*.u filter=up' > .gitattributes
            echo abc | tee x.u same.txt plain.txt; git add .; git commit -qm One
            touch -d '1 hour ago' x.u same.txt; echo def > plain.txt
            git config filter.up.clean 'touch ran-filter; cat'; git config filter.up.required true
            git config core.fsmonitor 'touch ran-monitor; false'; git config diff.external 'touch ran-diff'
            printf '#!/bin/sh\\ntouch ran-hook' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
            """)
        let git = try await git(isolation)
        for tool in ["git_status", "git_diff"] {
            let parts = try await git.output(tool).components(separatedBy: "Not compared")
            #expect(parts[0].contains("plain.txt") && !parts[0].contains("x.u") && !parts[0].contains("same.txt"))
            #expect(parts.count == 2 && parts[1].hasSuffix("filter: x.u"))
        }
        #expect(!scratch.names.contains { $0.hasPrefix("ran-") })
    }
}
