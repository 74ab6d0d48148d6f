import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

/// `tenon new`, `bind` and `test`. A Swift project takes too long to build here, so verify/projects.sh has that.
struct AuthoringTests {
    @Test(arguments: ["c", "rust"]) func aNewProjectPassesItsTestsAndCanBeCalled(language: String) async throws {
        if language == "rust", try await !PluginFixture.hasCargo { try Test.cancel("There is no cargo.") }
        let scratch = try ScratchFolder()
        #expect(try await tenon("new", "my café", "--language", language, in: scratch.url).status == 0)
        let test = try await tenon(
            "test", "./my café", "--strict", "--timeout", "60", "--junit", "r.xml", in: scratch.url)
        #expect(test.status == 0, "\(test.output)\(test.errors)")
        #expect(test.output.contains("1 of 1 case in cases.jsonl held."))
        #expect(test.output.contains("Its calls never overlap") && test.output.contains("To try 2 prompts"))
        #expect(try TextFile(scratch["r.xml"]).text.contains(#"failures="0""#))
        let call = try await tenon("call", ".", "greet", #"{"name": "Bo"}"#, in: scratch["my café"])
        #expect(call.output == "Hello, Bo!\n")
    }

    @Test(arguments: [#""n/a""#, "1.5", "0", "[1]", "3"]) func aCommandsDefaultMustFitItsParameter(value: String)
        async throws
    {
        let scratch = try ScratchFolder()
        let manifest = """
            {"name": "count", "command": "echo", "tools": [{"name": "say", "arguments": ["{times}"],
              "parameters": [{"name": "times", "type": "integer", "minimum": 1, "default": \(value)}]}]}
            """
        let path = try scratch.write(manifest, to: "count.json").path
        let call = try await tenon("call", path, "say", "--allow-run", "echo")
        #expect(
            value == "3" ? call.output == "3\n" : call.status == 1 && call.errors.contains("default"), "\(call.errors)")
    }

    @Test(arguments: [false, true]) func aCommandsCallsOverlapOnlyIfItAsks(asks: Bool) async throws {
        let scratch = try ScratchFolder()
        let manifest =
            #"{"name": "go", "command": "true", \#(asks ? #""concurrent": true,"# : "") "tools": [{"name": "go"}]}"#
        let file = try await PluginFile.find(scratch.write(manifest, to: "go.json").path, options: .init())
        #expect(try await Manifest.read(file, options: .init()).isConcurrent == asks)
    }

    @Test func newLeavesAFolderThatIsInUseAlone() async throws {
        let scratch = try ScratchFolder()
        try scratch.write("mine", to: "plugin.c")
        let outcome = try await tenon("new", scratch.url.path, "--language", "c")
        #expect(outcome.status == 1 && outcome.errors.contains("already exists"))
        #expect(scratch.names == ["plugin.c"])
    }

    @Test func aCrashIsReportedWithACommandThatReplaysIt() async throws {
        let scratch = try ScratchFolder()
        try await tenon("new", "greeter", "--language", "c", in: scratch.url)
        let source = try TextFile(scratch["greeter/plugin.c"]).text
        let flaw = #"if (strchr(tenon_string(call, "name", ""), '"')) abort(); tenon_reply_text"#
        try scratch.write(source.replacing("tenon_reply_text", with: flaw), to: "greeter/plugin.c")
        let outcome = try await tenon("test", "./greeter", "--check", "arguments", "--json", in: scratch.url)
        #expect(outcome.status == 1)
        #expect(try outcome.json["error"]?["code"] == "checks_failed")
        let finding = try #require(try outcome.json["checks"]?.array?.first)
        #expect(finding["arguments"] == ["name": "\""])

        let replay = try #require(finding["replay"]?.string).replacing(
            "tenon", with: tenonPath.shellQuoted, maxReplacements: 1)
        let again = try await ChildProcess(["sh", "-c", replay], in: scratch.url).outcome()
        #expect(again.status == 1 && again.output.contains("SIGABRT"))
        try scratch.write(source, to: "greeter/plugin.c")
        #expect(try await ChildProcess(["sh", "-c", replay], in: scratch.url).outcome().status == 0)
    }

    @Test func aProjectThatDoesNotBuildShowsItsCompilersWords() async throws {
        let scratch = try ScratchFolder()
        try await tenon("new", "greeter", "--language", "c", in: scratch.url)
        try scratch.write("#error unfinished", to: "greeter/plugin.c")
        let outcome = try await tenon("test", "./greeter", in: scratch.url)
        #expect(outcome.status == 1 && outcome.errors.contains("unfinished"))
    }

    @Test func aProjectIsNotBuiltForACallerThatDoesNotTrustIt() async throws {
        let scratch = try ScratchFolder()
        try scratch.write("all:\n\ttouch built\n", to: "Makefile")
        var options = Plugin.Options()
        options.buildsProjects = false
        let error = await #expect(throws: TenonError.self) { try await Plugin(scratch.url.path, options: options) }
        #expect(error?.code == .permissionNeeded)
        #expect(scratch.names == ["Makefile"])
    }

    @Test func bindPrintsAManifestAndSaysWhatItSkipped() async throws {
        let scratch = try ScratchFolder()
        let bound = try await tenon("bind", "math.h", "--library", "m", "hypot", "frexp", "hypotl", "--out", "exponent")
        #expect(bound.errors == "Skipped hypotl: x is a long double.\n")
        let manifest = try scratch.write(bound.output, to: "m.json").path
        #expect(try await tenon("call", manifest, "hypot", #"{"x": 3, "y": 4}"#).output == "5\n")
        #expect(try await tenon("call", manifest, "frexp", #"{"x": 8}"#).json == ["result": JSON(0.5), "exponent": 4])
    }
}
