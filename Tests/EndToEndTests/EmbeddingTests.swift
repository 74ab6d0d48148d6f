import Foundation
import ModelTestSupport
import PluginTestSupport
import Tenon
import TestSupport
import Testing

/// The embedding model, as an app and a plugin's user meet it.
@Suite(.timeLimit(.minutes(10))) struct EmbeddingTests {
    /// Its tool names the model, and says whether a text is more like its paraphrase than like another.
    func judge() async throws -> String {
        let source = #"""
            #include <tenon_plugin.h>
            static void judge(tenon_call *call) {
                const tenon_embeddings all =
                    tenon_embed(call, (const char *[]){"The ferry is late.", "The ship has a delay.", "The cake is ready.", NULL});
                float lead = 0;
                for (size_t i = 0; i < all.width; i++)
                    lead += all.vectors[i] * (all.vectors[all.width + i] - all.vectors[2 * all.width + i]);
                tenon_reply_text(call, "%s, %zu: %s", all.model, all.width, lead > 0.1 ? "alike" : "unlike");
            }
            TENON_PLUGIN(TENON_JSON({"name": "judge", "tools": [{"name": "judge", "description": "Judge."}]}), {"judge", judge})
            """#
        return try await PluginFixture.compile(text: source).path
    }

    @Test func anAppComparesTextsAcrossLanguages() async throws {
        let texts = ["When does the ferry leave?", "Wann fährt die Fähre ab?", "Knead the dough."]
        let vectors = try await LocalEmbeddingModel().embed(texts).vectors
        let cosines = vectors.map { zip($0, vectors[0]).map(*).reduce(0, +) }
        #expect(cosines.relativeError(from: [1, 0.759, -0.026]) < 0.02, "The reference gives these.")
    }

    @Test func aPluginGetsVectorsWhereNoLanguageModelIsLoaded() async throws {
        _ = try await TestModel.embedding()
        let verdict = /paraphrase-multilingual-MiniLM-L12-v2-Q8_0@[0-9a-f]{8}, 384: alike/
        #expect(try await ChildProcess([tenonPath, "call", judge(), "judge", "{}"]).outcome().output.contains(verdict))
        let input = """
            {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}}
            {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "judge"}}
            """
        let served = try await ChildProcess([tenonPath, "mcp", "--plugin", judge()], input: input).outcome()
        #expect(served.output.contains(verdict))
    }

    @Test func withoutTheModelACallSaysHowToGetItAndTheHarnessStandsIn() async throws {
        let scratch = try ScratchFolder()
        let environment = ["TENON_HOME": scratch.url.path]
        let call = try await ChildProcess([tenonPath, "call", judge(), "judge", "{}"], environment: environment)
            .outcome()
        #expect(call.status == 1 && call.errors.contains("tenon pull minilm"))
        let cases = try scratch.write(
            #"{"tool": "judge", "arguments": {}, "output": "stand-in, 384: unlike"}"#, to: "c.jsonl")
        let test = try await ChildProcess(
            [tenonPath, "test", judge(), "--cases", cases.path], environment: environment
        )
        .outcome()
        #expect(test.output.contains("1 of 1 case"), "\(test.output)\(test.errors)")
    }
}
