import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
import TestSupport
import Testing

struct ManifestTests {
    private func manifest(of library: String) -> String {
        #"{"name": "m", "library": "\#(library)", "tools": [{"name": "t", "symbol": "rand", "returns": "int32"}]}"#
    }

    @Test func theExtensionMayBeInCapitals() async throws {
        let scratch = try ScratchFolder()
        let plugin = try await Plugin(scratch.write(manifest(of: "libc.so.6"), to: "DICE.JSON").path)
        #expect(try await Int(plugin.output("t")) != nil)
    }

    @Test func aLibraryIsFoundFromALinkedFolder() async throws {
        let sample = try await Sample()
        let text = try TextFile(sample.manifest).text.replacing("./libsample.so", with: "../libsample.so")
        try #require(text.contains("../libsample.so"))
        let folder = try sample.scratch.write(text, to: "déjà vu/manifests/up.json").deletingLastPathComponent()
        try FileManager.default.createSymbolicLink(at: sample.scratch["link"], withDestinationURL: folder)
        #expect(try await !Plugin(sample.scratch["link/up.json"].path).tools.isEmpty)
    }

    @Test(arguments: [("./libsample.so", true), ("./sample.json", false), ("../déjà vu", false)])
    func onlyALibraryIsOpenedToTheWorker(library: String, isOpened: Bool) async throws {
        let sample = try await Sample()
        let path = try sample.scratch.write(manifest(of: library), to: "déjà vu/other.json").path
        #expect(try await (PluginFile.find(path, options: Plugin.Options()).boundLibrary != nil) == isOpened)
    }

    @Test(arguments: [
        (#""returns": "int33""#, "'tools[0].returns' names no type"),
        (#""parameters": []"#, "needs the field 'returns'"),
        (#""returns": "void", "paramters": []"#, "Did you mean 'parameters'?"),
        (#""returns": "void", "symbol": "absent""#, "no function 'absent'"),
        (#""returns": {"type": "int32", "free": "release"}"#, "is only for a string"),
        (#""returns": {"type": "double", "ok": 0}"#, "must be an integer, enum or bool"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "int32[]"}]"#, "has no length"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "int8", "value": 300}]"#, "at most 127"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "int8", "maximum": 300}]"#, "must fit in int8"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "int8", "length_of": "b"}]"#, "must name a string"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "bytes", "direction": "out"}]"#, "'capacity'"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "pointer"}]"#, #""value": null"#),
        (#""returns": "void", "parameters": [{"name": "a", "type": "context"}]"#, "no context section"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "string", "secret": "KEY"}]"#, "must declare"),
        (#""returns": "void", "parameters": [{"name": "a", "type": "string", "pattern": 3}]"#, "cannot be used"),
    ])
    func aMistakeNamesItsField(entry: String, words: String) async throws {
        let sample = try await Sample()
        let error = await #expect(throws: TenonError.self) {
            try await sample.plugin(
                #"{"name": "s", "library": "./libsample.so", "tools": [{"name": "check", \#(entry)}]}"#)
        }
        #expect(error?.message.contains(words) == true, "\(error?.message ?? "")")
        #expect(error?.message.contains("other.json") == true)
    }

    @Test func aLaterVersionIsRefused() async throws {
        let sample = try await Sample()
        let error = await #expect(throws: TenonError.self) { try await sample.plugin(#"{"version": 2, "new": 1}"#) }
        #expect(error?.message.contains("needs a later Tenon") == true)
    }

    @Test func aManifestSavedOnWindowsReadsLikeACleanOne() async throws {
        let sample = try await Sample()
        let clean = try await Plugin(sample.manifest.path)
        let text = try TextFile(sample.manifest).text.replacing("\n", with: "  \r\n\r\n")
        let untidy = try await sample.plugin("\u{FEFF}" + text)
        #expect(untidy.manifest.text == clean.manifest.text)
        #expect(try await untidy.output("negate", ["value": 1]) == "-1")
    }

    @Test func theManualsManifestsWork() async throws {
        let page = try TextFile(Repository.root.appending(path: "docs/plugins/bindings.md")).text
        let manifests = page.matches(of: /```json\n((?s:.)*?)```/).map { String($0.1) }
        #expect(manifests.count >= 2)
        let scratch = try ScratchFolder()
        for manifest in manifests {
            let plugin = try await Plugin(scratch.write(manifest, to: "manual.json").path)
            for example in plugin.manifest.tools.flatMap(\.examples) {
                let expected = try #require(example.output)
                #expect(try await plugin.output(example.tool, example.arguments) == expected.string ?? "\(expected)")
            }
        }
    }
}
