import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSession
import TenonSupport
import TenonTesting
import TestSupport
import Testing

/// Builds and calls the plugin that each language's page shows.
@Suite(.timeLimit(.minutes(5))) struct ManualTests {
    let scratch: ScratchFolder

    init() throws { scratch = try ScratchFolder() }

    @Test func swift() async throws {
        try await check(
            PluginFixture.compile(swift: scratch.write(example(in: "swift"), to: "Tides.swift"), module: "Tides"))
    }

    @Test func c() async throws { try await check(PluginFixture.compile(text: example(in: "c"))) }

    @Test(.enabled("Rust needs cargo.") { try await PluginFixture.hasCargo }) func rust() async throws {
        try await check(crate(named: "tides", source: example(in: "rust")))
    }

    @Test(arguments: ["swift", "c"]) func previewAndUndo(language: String) async throws {
        let source = try example(in: language, page: "changes")
        try await checkSign(
            language == "c"
                ? PluginFixture.compile(text: source)
                : PluginFixture.compile(swift: scratch.write(source, to: "Sign.swift"), module: "Sign"))
    }

    @Test(.enabled("Rust needs cargo.") { try await PluginFixture.hasCargo }) func previewAndUndoInRust() async throws {
        try await checkSign(crate(named: "sign", source: example(in: "rust", page: "changes")))
    }

    private func crate(named name: String, source: String) async throws -> URL {
        let manifest = """
            package = { name = "\(name)", version = "0.1.0", edition = "2021" }
            lib = { crate-type = ["cdylib"] }
            dependencies = { tenon = { path = \(JSON.string(Repository.root.path + "/sdk/rust")) } }
            """
        try scratch.write(manifest, to: "\(name)/Cargo.toml")
        try scratch.write(source, to: "\(name)/src/lib.rs")
        return try await PluginFixture.compile(crate: scratch[name])
    }

    private func example(in language: String, page: String? = nil) throws -> String {
        let page = try TextFile(Repository.root.appending(path: "docs/plugins/\(page ?? language).md")).text
        let block = try #require(page.components(separatedBy: "```").first { $0.hasPrefix("\(language)\n") })
        return String(block.dropFirst(language.count))
    }

    private func check(_ library: URL) async throws {
        let plugin = try await load(library) { $0.configuration = ["tides.zone": "CET"] }
        #expect(plugin.manifest.instructions == "Give times with their zone.")
        #expect(try await plugin.output("high_water", ["port": "Oban"]) == "06:12 CET")
        #expect(try await plugin.failure("high_water", ["port": "Wick"]) == "Unknown port. Try Oban.")
    }

    private func checkSign(_ library: URL) async throws {
        let tools = try await load(library) { $0.dataFolder = scratch["data"] }.tools
        func turn(_ words: String, meanwhile: String? = nil, expecting preview: String) async throws -> [ToolChange] {
            let model = ScriptedModel([.call("set_sign", #"{"words": "\#(words)"}"#), .answer("Done.")])
            let session = LanguageModelSession(model: model, tools: tools)
            session.approver = { [scratch] call in
                #expect(try await call.preview()?.text == preview)
                if let meanwhile { try scratch.write(meanwhile, to: "data/sign") }
                return .approve
            }
            return try await session.respond(to: "Go.").changes
        }
        let session = LanguageModelSession(model: ScriptedModel([]), tools: tools)
        let first = try await turn("Open", expecting: "Replace '' with 'Open'")
        let second = try await turn("Closed", expecting: "Replace 'Open' with 'Closed'")
        #expect(try await session.undo(first).map(\.message) == ["The sign has changed since."])
        #expect(try await session.undo(second).map(\.succeeded) == [true])
        #expect(
            try await turn("Gone", meanwhile: "Mine", expecting: "Replace 'Open' with 'Gone'").map(\.outcome) == [
                .failed
            ])
        #expect(try TextFile(scratch["data/sign"]).text == "Mine")
    }
}
