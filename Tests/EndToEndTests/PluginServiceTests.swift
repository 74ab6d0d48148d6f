import Foundation
import PluginTestSupport
import TenonJSON
import TestSupport
import Testing

/// Programs, hosts and the data folder, as a plugin's user meets them.
@Suite(.timeLimit(.minutes(3))) struct PluginServiceTests {
    let scratch: ScratchFolder

    init() throws { scratch = try ScratchFolder() }

    func call(_ words: String..., environment: [String: String] = [:]) async throws -> ChildProcess.Outcome {
        try await ChildProcess(
            [tenonPath, "call"] + words, in: scratch.url,
            environment: environment.merging(["TENON_HOME": scratch[".home"].path]) { $1 }
        ).outcome()
    }

    /// A manifest whose one tool, `go`, passes its `words` to a program.
    func wrap(_ command: String, arguments: JSON = ["{words}"]) throws -> String {
        let tool: JSON = [
            "name": "go", "description": "Go.", "arguments": arguments,
            "parameters": [["name": "words", "type": "string[]"]],
        ]
        let manifest: JSON = ["name": "wrapped", "command": .string(command), "tools": [tool]]
        return try scratch.write(manifest.text(), to: "\(command).json").path
    }

    @Test func aValueStaysOneArgumentAndNoOption() async throws {
        let printf = try wrap("printf", arguments: ["[%s]", "{words}"])
        #expect(try await call(printf, "go", #"{"words": ["a"]}"#).errors.contains("--allow-run printf"))
        let plain = try await call(printf, "go", #"{"words": ["; id", "$HOME {words}"]}"#, "--allow-run", "printf")
        #expect(plain.output == "[; id][$HOME {words}]\n")
        let grouped = try wrap("echo", arguments: [["start", "{words}"], "end"])
        #expect(try await call(grouped, "go", #"{"words": []}"#, "--allow-run", "echo").output == "end\n")
        let option = try await call(printf, "go", #"{"words": ["--output=x"]}"#, "--allow-run", "printf")
        #expect(option.status == 1 && option.errors.contains("dash"))
    }

    @Test func aProgramStaysInTheSandbox() async throws {
        try scratch.write("open", to: "granted/a.txt")
        try scratch.write("closed", to: "b.txt")
        let cat = try wrap("cat")
        #expect(
            try await call(cat, "go", #"{"words": ["granted/a.txt"]}"#, "--allow-run", "cat", "--allow-read", "granted")
                .output == "open\n")
        #expect(
            try await call(cat, "go", #"{"words": ["b.txt"]}"#, "--allow-run", "cat", "--allow-read", "granted").errors
                .contains("denied"))
        let nested = try await call(
            wrap("env"), "go", #"{"words": ["echo", "started"]}"#, "--allow-run", "env", "--allow-run", "echo")
        #expect(nested.status == 1 && nested.output.isEmpty)
    }

    @Test func gitReadsItsRepositoryAndChangesNothing() async throws {
        try await scratch.commit(["a.txt": "tide"], message: "Chart the harbour")
        #expect(try await call("git", "git_log", "{}").output.contains("Chart the harbour"))
        #expect(try await call("git", "git_show", "{}").output.contains("+tide"))
        #expect(try await call("git", "git_show", #"{"revision": "--output=x"}"#).status == 1)
        #expect(!scratch.names.contains("x"))
    }

    @Test func aKeyGoesToItsHostAloneAndNeverToThePlugin() async throws {
        let other = try LoopbackServer { $1.send(body: "other".utf8) }
        let own = try LoopbackServer { [url = other.url] request, response in
            guard request.path != "/away" else {
                return response.send(status: 302, headers: ["Location": "\(url)"], body: [])
            }
            response.send(body: (request.headers["authorization"] ?? "").utf8)
        }
        let plugin = try await PluginFixture.compile(source: Repository.fixture("courier.c")).path
        func use(_ tool: String, _ url: String) async throws -> ChildProcess.Outcome {
            try await call(
                plugin, tool, #"{"url": "\#(url)"}"#, "--config", "courier.server=\(own.url)", "--secret",
                "COURIER_KEY",
                "--grant", "courier.host=127.0.0.1:\(own.url.port ?? 0)", environment: ["COURIER_KEY": "spring-tide-42"]
            )
        }
        #expect(try await use("get", "\(own.url)/").output == "Bearer [secret]\n")
        #expect(own.requests.first?.headers["authorization"] == "Bearer spring-tide-42")
        #expect(try await use("get", "\(other.url)/").status == 1)
        #expect(try await use("get", "\(own.url)/away").status == 1)
        #expect(other.requests.isEmpty)
        #expect(try await use("search_memory", "\(own.url)/").output == "0 copies\n")
    }

    @Test func aPageComesAsTextAndAPrivateAddressMustBeNamed() async throws {
        let html = "<html><script>x()</script><h1>Tides</h1><p>High &amp; low</p></html>"
        let server = try LoopbackServer { $1.send(headers: ["Content-Type": "text/html"], body: html.utf8) }
        let arguments = #"{"url": "\#(server.url)/"}"#
        #expect(try await call("web", "fetch_page", arguments, "--allow-host", "*").errors.contains("private address"))
        #expect(server.requests.isEmpty)
        let page = try await call("web", "fetch_page", arguments, "--allow-host", "127.0.0.1:\(server.url.port ?? 0)")
            .output
        #expect(page.contains("Tides") && page.contains("High & low") && !page.contains("x()"))
    }

    @Test func anImageReachesAServersModel() async throws {
        let stage = try Stage(calls("draw", "{}"), says("A dot."))
        let source = #"""
            #include <tenon_plugin.h>
            static void draw(tenon_call *call) {
                tenon_attach_image(call, "image/gif", (const unsigned char *)"GIF89a!", 7);
                tenon_reply_text(call, "Drawn.");
            }
            TENON_PLUGIN(TENON_JSON({"name": "pen", "tools": [{"name": "draw", "description": "Draw."}]}), {"draw", draw})
            """#
        try await stage.tenon("run", "Draw.", "--plugin", PluginFixture.compile(text: source).path)
        #expect(stage.server.requests.last?.json.text().contains("data:image/gif;base64,R0lGODlhIQ==") == true)
    }

    @Test(arguments: [[], ["-fsanitize=address"]]) func aCrashNamesTheAuthorsLine(flags: [String]) async throws {
        let source = #"""
            #include <tenon_plugin.h>
            static void fall(tenon_call *call) { *(volatile int *)*call->state = 1; }
            TENON_PLUGIN(TENON_JSON({"name": "cliff", "tools": [{"name": "fall", "description": "Fall."}]}), {"fall", fall})
            """#
        let outcome = try await call(PluginFixture.compile(text: source, flags: ["-g"] + flags).path, "fall", "{}")
        #expect(outcome.errors.contains("plugin.c:2"), "\(outcome.errors)")
    }

    @Test(.enabled(if: MCPCommandTests.python != nil)) func aSandboxedServerReadsOnlyItsGrant() async throws {
        let stage = try Stage(
            calls("read", #"{"path": "granted/a.txt"}"#), calls("read", #"{"path": "b.txt"}"#), says("Done."))
        try stage.folder.write("open", to: "granted/a.txt")
        try stage.folder.write("closed", to: "b.txt")
        try FileManager.default.copyItem(
            at: Repository.fixture("reader_server.py"), to: stage.folder["granted/server.py"])
        let run = try await stage.tenon(
            "run", "Read.", "--mcp", "\(MCPCommandTests.python ?? "") granted/server.py", "--sandbox-mcp",
            "--allow-read", "granted", "--yes", "--json")
        #expect(try run.json["calls"]?.array?.map { $0["output"] } == ["open", nil], "\(run.errors)")
    }
}

extension ScratchFolder {
    /// Writes files and commits them, in a repository that this makes if there is none.
    func commit(_ files: [String: String], message: String, tag: String? = nil) async throws {
        for (path, text) in files { try write(text, to: path) }
        let identity = ["-c", "user.name=Tenon", "-c", "user.email=tenon@example.invalid"]
        for words in [["init"], ["add", "."], ["commit", "-m", message]] + (tag.map { [["tag", $0]] } ?? []) {
            try #require(await ChildProcess(["git"] + identity + words, in: url).outcome().status == 0)
        }
    }
}
