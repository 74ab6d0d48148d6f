import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSupport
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
        let manifest = """
            package = { name = "tides", version = "0.1.0", edition = "2021" }
            lib = { crate-type = ["cdylib"] }
            dependencies = { tenon = { path = \(JSON.string(Repository.root.path + "/sdk/rust")) } }
            """
        try scratch.write(manifest, to: "tides/Cargo.toml")
        try scratch.write(example(in: "rust"), to: "tides/src/lib.rs")
        try await check(PluginFixture.compile(crate: scratch["tides"]))
    }

    private func example(in language: String) throws -> String {
        let page = try TextFile(Repository.root.appending(path: "docs/plugins/\(language).md")).text
        let block = try #require(page.components(separatedBy: "```").first { $0.hasPrefix("\(language)\n") })
        return String(block.dropFirst(language.count))
    }

    private func check(_ library: URL) async throws {
        let plugin = try await load(library) { $0.configuration = ["tides.zone": "CET"] }
        #expect(plugin.manifest.instructions == "Give times with their zone.")
        #expect(try await plugin.output("high_water", ["port": "Oban"]) == "06:12 CET")
        #expect(try await plugin.failure("high_water", ["port": "Wick"]) == "Unknown port. Try Oban.")
    }
}
