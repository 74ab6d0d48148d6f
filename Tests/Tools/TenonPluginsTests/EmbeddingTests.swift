import Foundation
import PluginTestSupport
import TenonJSON
import TenonPlugins
import TenonSDK
import TestSupport
import Testing

/// Gives each text its length in bytes, and a fraction.
private struct Ruler: EmbeddingModel {
    func embed(_ texts: [String]) -> Embeddings {
        Embeddings(model: "ruler", vectors: texts.map { [Float($0.utf8.count), -0.25] })
    }
}

/// Each SDK's plugin embeds its argument and "ab", and gives the model's name and the numbers.
@Suite(.timeLimit(.minutes(5))) struct EmbeddingTests {
    func check(_ library: URL, _ isolation: Plugin.Isolation = .sandboxed) async throws {
        let plugin = try await load(library, isolation) { $0.embeddingModel = Ruler() }
        #expect(try await plugin.output("embed", ["text": "\"é\"\n"]) == "ruler 5.0 -0.25 2.0 -0.25")
        let long: JSON = ["text": .string(String(repeating: "a", count: 1 << 20))]
        #expect(try await plugin.failure("embed", long)?.contains("Send them in parts") == true)
        #expect(try await load(library).failure("embed", ["text": ""])?.contains("no embedding model") == true)
    }

    @Test(arguments: bothWays) func fromSwift(isolation: Plugin.Isolation) async throws {
        try await check(PluginFixture.compile(swift: Repository.fixture("Probe.swift"), module: "Probe"), isolation)
    }

    @Test func fromC() async throws { try await check(library("embedding")) }

    @Test(.enabled("Rust needs cargo.") { try await PluginFixture.hasCargo }) func fromRust() async throws {
        try await check(PluginFixture.compile(crate: Repository.fixture("panicky")))
    }
}
