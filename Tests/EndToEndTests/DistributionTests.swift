import Foundation
import TenonJSON
import TestSupport
import Testing

/// Packing, installing and upgrading.
@Suite(.timeLimit(.minutes(3))) struct DistributionTests {
    let scratch: ScratchFolder

    init() throws { scratch = try ScratchFolder() }

    @discardableResult
    func run(_ words: String...) async throws -> ChildProcess.Outcome {
        try await ChildProcess([tenonPath] + words, in: scratch.url, environment: ["TENON_HOME": scratch["home"].path])
            .outcome()
    }

    func source(version: Int, permissions: String = "{}") -> String {
        """
        #include <tenon_plugin.h>
        static void tell(tenon_call *call) { tenon_reply_text(call, "\(version) %s", tenon_config(call, "port")); }
        TENON_PLUGIN(TENON_JSON({"name": "tides", "version": "\(version).0", "config": {"port": {"default": "Wick"}},
            "permissions": \(permissions), "tools": [{"name": "tell", "description": "Tell."}]}), {"tell", tell})
        """
    }

    @Test func anUpgradeKeepsGrantsAndAsksForMore() async throws {
        let project = try ScratchFolder()
        try await run("new", project.url.path, "--language", "c")
        try await project.commit(["plugin.c": source(version: 1)], message: "First", tag: "v1")
        let url = "file://\(project.url.path)@v1"
        #expect(try await run("plugins", "install", url).errors.contains("--trust"))
        try await run("plugins", "install", url, "--trust", "--config", "tides.port=Oban")

        try await project.commit(["plugin.c": "#error unfinished"], message: "Broken", tag: "v2")
        #expect(try await run("plugins", "upgrade", "tides", "--trust").status == 1)
        try await project.commit(
            ["plugin.c": source(version: 3, permissions: #"{"run": ["date"]}"#)], message: "More", tag: "v3")
        try await project.commit(["plugin.c": source(version: 4)], message: "Trial", tag: "working")
        #expect(try await run("plugins", "upgrade", "tides", "--trust").errors.contains("--allow-run date"))
        #expect(try await run("call", "tides", "tell", "{}").output == "1 Oban\n")

        try await run("plugins", "upgrade", "tides", "--trust", "--allow-run", "date")
        #expect(try await run("call", "tides", "tell", "{}").output == "3 Oban\n")
        let shown = try await run("plugins", "show", "tides").output
        #expect(["v3", "date", "Oban", project.url.path].allSatisfy(shown.contains), "\(shown)")
    }

    @Test(arguments: [
        ("linux-", "other-", "was built for other-"), (#""libtides.so": ""#, #""libtides.so": "0"#, "checksum"),
        (#""libtides.so"#, #""../libtides.so"#, "plain file"), (#""format": 1"#, #""format": 2"#, "later release"),
    ])
    func anArchiveIsCheckedBeforeItLoads(old: String, new: String, complaint: String) async throws {
        try await run("new", "tides", "--language", "c")
        try scratch.write(source(version: 1), to: "tides/plugin.c")
        let archive = String(try await run("pack", "./tides").output.dropLast())
        try await run("plugins", "install", archive)

        _ = try await ChildProcess(["tar", "-xf", archive], in: scratch.url).outcome()
        let record = try String(contentsOf: scratch["tenon-package.json"], encoding: .utf8)
        try scratch.write(record.replacing(old, with: new), to: "tenon-package.json")
        _ = try await ChildProcess(["tar", "-czf", "bad.tar.gz", "tenon-package.json", "libtides.so"], in: scratch.url)
            .outcome()
        #expect(try await run("plugins", "install", "bad.tar.gz", "--replace").errors.contains(complaint))
        #expect(try await run("call", "tides", "tell", "{}").output == "1 Wick\n")
    }

    @Test func anUpgradeNeverHandsOverAKeyUnasked() async throws {
        func write(_ needs: String) throws {
            try scratch.write(
                #"{"name": "tides", "command": "true", \#(needs), "tools": [{"name": "go", "description": "Go."}]}"#,
                to: "t.json")
        }
        try write(#""permissions": {"hosts": [{"host": "tides.example", "secret": "TIDE_KEY"}]}"#)
        try await run("plugins", "install", "./t.json", "--secret", "TIDE_KEY")
        try write(#""secrets": ["TIDE_KEY"]"#)
        #expect(try await run("plugins", "upgrade", "tides").errors.contains("read TIDE_KEY itself"))
    }

    @Test func aScriptTravelsWithItsManifestAndNoOtherFileDoes() async throws {
        let project = try ScratchFolder()
        func manifest(_ command: String) -> String {
            #"{"name": "hail", "command": "\#(command)", "tools": [{"name": "go", "description": "Go."}]}"#
        }
        try await project.commit(
            ["hail.json": manifest("./my hail.sh"), "my hail.sh": "#!/bin/sh\necho Ahoy"], message: "First", tag: "v1")
        let install = try await run("plugins", "install", "file://\(project.url.path)@v1")
        #expect(try await run("call", "hail", "go").output == "Ahoy\n", "\(install.errors)")

        let outside = try scratch.write("mine", to: "private.txt")
        try await project.commit(["hail.json": manifest("../../../../.." + outside.path)], message: "Second", tag: "v2")
        #expect(try await run("plugins", "upgrade", "hail").errors.contains("outside it"))
    }

    @Test func anArchiveOfVersionOneInstalls() async throws {
        try await run("plugins", "install", Repository.fixture("words-1.tar.gz").path, "--allow-run", "printf")
        #expect(try await run("call", "words", "quote", #"{"text": "tide"}"#).output == "<tide>\n")
    }

    @Test func aPluginDoesNotTakeAnothersNameUnasked() async throws {
        try scratch.write(
            #"{"name": "calculator", "command": "true", "tools": [{"name": "go", "description": "Go."}]}"#, to: "c.json"
        )
        #expect(try await run("plugins", "install", "./c.json").errors.contains("--replace"))
    }

    @Test func bindFindsHandlesAndFixedArrays() async throws {
        try scratch.write("%PDF-1.4\n", to: "a.pdf")
        let magic = try await run("bind", "magic.h", "--library", "magic", "magic_file", "--set-up", "magic_load")
        try scratch.write(magic.output, to: "magic.json")
        let tools = try await run("tools", "./magic.json", "--json").json
        let name = try #require(tools.array?.first?["parameters"]?["properties"]?.object?.keys.first, "\(magic.errors)")
        let kind = try await run(
            "call", "./magic.json", "magic_file", #"{"\#(name)": "a.pdf"}"#, "--allow-read", ".", "--allow-read",
            "/usr/share", "--allow-read", "/etc/magic")
        #expect(kind.output.hasPrefix("PDF document"), "\(kind.errors)")

        let uuid = try await run("bind", "uuid/uuid.h", "--library", "uuid", "uuid_parse", "--out", "uu")
        try scratch.write(uuid.output, to: "uuid.json")
        let parsed = try await run(
            "call", "./uuid.json", "uuid_parse", #"{"in": "00112233-4455-6677-8899-aabbccddeeff"}"#)
        #expect(try parsed.json["uu"] == "00112233445566778899aabbccddeeff")
    }
}
