import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import TenonSupport
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(5))) struct LoadingTests {
    @Test(arguments: [
        ("int tide(void) { return 6; }", "not a Tenon plugin"),
        ("void *tenon_plugin_v2(void) { return 0; }", "ABI version 2, and this Tenon has version 1"),
        ("void *tenon_plugin_v1(void) { return 0; }", "returned NULL"),
        ("void *tenon_plugin_v1(void) { static int size = 8; return &size; }", "table is too short"),
        ("void absent(void); void tenon_plugin_v1(void) { absent(); }", "undefined symbol: absent"),
        ("__attribute__((constructor)) void start(void) { __builtin_abort(); }", "crashed (SIGABRT"),
    ])
    func aLibraryThatIsNoPluginIsExplained(source: String, explanation: String) async throws {
        let url = try await PluginFixture.compile(text: source)
        let error = try #require(await refusal { try await load(url) })
        #expect(error.code == .invalidPlugin)
        #expect(error.message.contains(url.path) && error.message.contains(explanation))
    }

    @Test(arguments: [
        ("{", "not valid JSON"), (#"{"tools": []}"#, "needs the field 'name'"),
        (#"{"name": "../up"}"#, "letters, digits"), (#"{"name": "p"}"#, "at least one tool"),
        (#"{"name": "p", "tools": [{"name": "t"}, {"name": "t"}]}"#, "two tools named 't'"),
        (#"{"name": "p", "tools": [{"name": "t", "parameters": {"type": "string"}}]}"#, "schema for an object"),
        (##"{"name": "p", "tools": [{"name": "t", "parameters": {"$ref": "#/no"}}]}"##, "not a usable schema"),
    ])
    func aBadManifestIsExplained(manifest: String, explanation: String) async throws {
        let url = try await PluginFixture.compile(manifest: manifest)
        #expect(try await refusal { try await load(url) }?.message.contains(explanation) == true)
    }

    @Test(arguments: bothWays) func aFileThatIsNoWholeLibraryIsExplained(isolation: Plugin.Isolation) async throws {
        let scratch = try ScratchFolder()
        try await Data(contentsOf: library("unruly")).prefix(5000).write(to: scratch["cut.so"])
        try scratch.write("", to: "empty.so")
        try scratch.write(String(repeating: "High water at six.\n", count: 9), to: "notes.so")
        for name in scratch.names {
            #expect(try await refusal { try await load(scratch[name], isolation) }?.code == .invalidPlugin)
        }
        #expect(try await refusal { try await load(scratch["absent.so"], isolation) }?.code == .pluginNotFound)
    }

    @Test func aNameIsSoughtOnThePathAndNeverInTheWorkingDirectory() async throws {
        let scratch = try ScratchFolder()
        try await FileManager.default.copyItem(at: library("unruly"), to: scratch["libtides.so"])
        var options = Plugin.Options()
        options.workingDirectory = scratch.url.path
        #expect(try await refusal { try await Plugin("tides", options: options) }?.code == .pluginNotFound)
        #expect(try await Plugin("./libtides.so", options: options).name == "unruly")
        options.environment["TENON_PLUGIN_PATH"] = ":/absent:\(scratch.url.path)"
        #expect(try await Plugin("tides", options: options).name == "unruly")
        #expect(try await refusal { try await Plugin("tidse", options: options) }?.message.contains("'tides'?") == true)
    }

    @Test func twoPluginsWithOneToolNameAreBothNamed() async throws {
        let paths = try await [library("unruly").path, library("abi-1").path]
        let error = try #require(await refusal { try await Plugin.load(paths) })
        #expect(error.code == .duplicateTool)
        #expect(paths.allSatisfy(error.message.contains))
        #expect(try await Plugin.load([paths[0], paths[0]]).count == 1)
    }

    @Test func aToolNeverGetsArgumentsThatBreakItsSchema() async throws {
        let plugin = try await load(library("unruly"))
        #expect(try await plugin.failure("echo", ["text": 7])?.contains("/text") == true)
        #expect(try await plugin.failure("echo", ["Oban"])?.contains("must be an object") == true)
        #expect(try await refusal { try await plugin.output("ecoh") }?.message.contains("Did you mean 'echo'?") == true)
    }

    @Test func aRebuildIsPickedUpAtTheNextTurnUnlessItIsBroken() async throws {
        let scratch = try ScratchFolder()
        let log = EventLog()
        func put(_ content: Data) throws { try content.write(to: scratch["plugin.so"], options: .atomic) }
        try await put(Data(contentsOf: library("unruly")))
        let session = LanguageModelSession(relayingTo: try await load(scratch["plugin.so"], log: log))
        #expect(try await session.respond(to: "build").content == "build 1")

        try put(Data("half written".utf8))
        #expect(try await session.respond(to: "build").content == "build 1")
        #expect(log.messages(.warning).first?.contains("Cannot load") == true)

        try await put(Data(contentsOf: library("unruly", flags: ["-DBUILD=2"])))
        let answer = try await session.respond(to: "build").content
        #expect(answer.contains("state was lost") && answer.hasSuffix("build 2"))
    }
}
