import Foundation
import PluginTestSupport
import TenonHarness
import TenonJSON
import TenonPlugins
import TestSupport

extension PluginHarness {
    /// A harness for the fixture with one flaw. Its timeout allows for a busy machine.
    init(flaw: String, checks: [Check] = Check.allCases) async throws {
        let source = Repository.fixture("flawed.c")
        let flags = ["-DFLAW=\(flaw)", "-DOUTSIDE=\(JSON.string(source.path))"]
        self.init(try await PluginFixture.compile(source: source, flags: flags).path, options: .init())
        self.checks = checks
    }

    /// A harness for a C plugin whose one function serves a tool named `work`.
    init(manifest: JSON, body: String = #"tenon_reply_text(call, "ok");"#, checks: [Check]) async throws {
        let source = """
            #include <tenon_plugin.h>
            #include <sys/random.h>
            #include <sys/socket.h>
            static void work(tenon_call *call) { \(body) }
            TENON_PLUGIN(\(JSON.string(manifest.text())), {"work", work})
            """
        self.init(try await PluginFixture.compile(text: source).path, options: .init())
        self.checks = checks
    }

    /// The finding of a run that has only one.
    func finding() async throws -> Finding {
        let findings = try await run().findings
        guard findings.count == 1 else { throw Unexpected(findings: findings) }
        return findings[0]
    }

    private struct Unexpected: Error { let findings: [Finding] }
}
