import Foundation
import ModelTestSupport
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonHub
import TenonJSON
import TenonSupport
import TestSupport
import Testing

@Suite struct ConversionTests {
    let folder: ScratchFolder
    let store: ModelStore

    init() throws {
        folder = try ScratchFolder()
        store = ModelStore(home: Home(root: folder["home"]), environment: [:])
    }

    func convert(_ files: [String: [UInt8]]) async throws -> GGUFFile {
        try GGUFFile(await store.pull(folder.write(files: files, into: "my model \(UUID())")))
    }

    @Test(arguments: [("llama", "BF16", 1), ("qwen2", "F16", 3), ("qwen3", "F32", 2)])
    func convertsEachFamily(family: String, element: String, shards: Int) async throws {
        var sample = SampleCheckpoint(family)
        sample.element = element
        sample.shardCount = shards
        let file = try await convert(sample.files)
        func stored(_ name: String) -> [UInt8]? { file.tensors[name].map { Array($0.bytes) } }

        let keys = sample.values(of: "model.layers.0.self_attn.k_proj.weight")
        let order = family == "llama" ? [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15] : Array(0..<16)
        #expect(
            stored("blk.0.attn_k.weight") == Quantization.q4Type0.encode(order.flatMap { keys[$0 * 32..<$0 * 32 + 32] })
        )
        #expect(stored("output.weight") == Quantization.q8Type0.encode(sample.values(of: "lm_head.weight")))
        #expect(
            stored("blk.0.ffn_norm.weight")
                == sample.values(of: "model.layers.0.post_attention_layernorm.weight").withUnsafeBytes(Array.init))
        #expect(file.tensors.count == sample.shapes.count)
        #expect(file.metadata["general.languages"] == .strings(ByteStrings(["en", "fr"].map(\.utf8))))

        let engine = try CPUEngine(file)
        #expect(engine.tokenizer.encode(trusted: "ab<tool_call>") == [256, 258])
        #expect((257...259).map(engine.vocabulary.kind(of:)) == [.control, .userDefined, .unused])
        #expect(engine.vocabulary.endOfGeneration == [257] && engine.vocabulary.chatTemplate == "{{ messages }}")
        #expect(try engine.scores(of: [1, 2, 3]).allSatisfy(\.isFinite))
    }

    @Test func refusesAnEncoderThatWouldGiveOtherVectors() async throws {
        let config = """
            "model_type": "bert", "num_hidden_layers": 1, "hidden_size": 32, "intermediate_size": 64, "vocab_size": 8,
            "num_attention_heads": 2, "max_position_embeddings": 64, "type_vocab_size": 2
            """
        let sound = [
            "config.json": "{\(config)}", "1_Pooling/config.json": #"{"pooling_mode_mean_tokens": true}"#,
            "tokenizer.json": #"{"model": {"type": "WordPiece"}}"#,
        ]
        let cases: [(cause: String, change: [String: String])] = [
            ("a tokenizer unlike", [:]), ("'relu'", ["config.json": #"{\#(config), "hidden_act": "relu"}"#]),
            ("the mean", ["1_Pooling/config.json": #"{"pooling_mode_cls_token": true}"#]),
            ("the mean", ["modules.json": #"[{"type": "sentence_transformers.models.Dense"}]"#]),
        ]
        for (cause, change) in cases {
            let name = UUID().uuidString
            for (path, text) in sound.merging(change, uniquingKeysWith: { $1 }) {
                try folder.write(text, to: "\(name)/\(path)")
            }
            let error = await #expect(throws: TenonError.self) { try await store.pull(folder[name].path) }
            #expect(error?.message.contains(cause) == true, "\(cause): \(error?.message ?? "")")
        }
    }

    /// With base 10,000 and 8 pairs, pair 4 turns 1.63 times in 1,024 positions: 21% of the way from 1 to 4.
    @Test func storesLlama3RopeScalingAsDivisors() async throws {
        var sample = SampleCheckpoint()
        sample.config["rope_scaling"] = [
            "rope_type": "llama3", "factor": 8, "low_freq_factor": 1, "high_freq_factor": 4,
            "original_max_position_embeddings": 1024,
        ]
        let file = try await convert(sample.files)
        let divisors = Array(try #require(file.tensors[Rope.divisorsTensor]).bytes.bindMemory(to: Float.self))
        #expect(divisors.relativeError(from: [1, 1, 1, 1, 1 / (0.21 + 0.79 / 8), 8, 8, 8]) < 0.001)
        withExtendedLifetime(file) {}
    }

    @Test func convertsAgainOnlyWhenTheFolderChanges() async throws {
        let path = try folder.write(files: SampleCheckpoint().files, into: "model")
        let file = try await store.pull(path)
        #expect(try store.installedFile(for: path) == file)
        try folder.write("\u{FEFF}{{ bos_token }}\r\n", to: "model/chat_template.jinja")
        #expect(try store.installedFile(for: path) == nil)
        #expect(try GGUFFile(await store.pull(path)).chatTemplate() == "{{ bos_token }}\n")
    }

    @Test func explainsWhatIsWrongAndInstallsNothing() async throws {
        func sample(_ change: (inout SampleCheckpoint) -> Void) -> [String: [UInt8]] {
            var sample = SampleCheckpoint()
            change(&sample)
            return sample.files
        }
        let sound = SampleCheckpoint().files
        func replacing(_ path: String, with bytes: (any Sequence<UInt8>)?) -> [String: [UInt8]] {
            var files = sound
            files[path] = bytes.map { Array($0) }
            return files
        }
        let cases: [String: [String: [UInt8]]] = [
            "'gemma3'": SampleCheckpoint("gemma3").files, "'I8'": sample { $0.element = "I8" },
            "'hidden_size'": sample { $0.config["hidden_size"] = "wide" },
            "does not match config.json": sample { $0.config["intermediate_size"] = 96 },
            "'model.norm.weight' is missing": sample { $0.shapes["model.norm.weight"] = nil },
            "'model.extra'": sample { $0.shapes["model.extra"] = [1] },
            "truncated": replacing("model.safetensors", with: sound["model.safetensors"]?.dropLast()),
            "not a finite number": replacing(
                "model.safetensors", with: sound["model.safetensors"].map { $0.dropLast(2) + [0xFF, 0x7F] }),
            "has no model.safetensors": replacing("model.safetensors", with: nil),
            "outside its folder": replacing(
                "model.safetensors.index.json", with: #"{"weight_map": {"a": "../a"}}"#.utf8),
            "neither": [:],
        ]
        for (cause, files) in cases {
            let error = await #expect(throws: TenonError.self) { try await convert(files) }
            #expect(error?.message.contains(cause) == true, "\(cause): \(error?.message ?? "")")
        }
        #expect(store.entries.isEmpty)
    }

    @Test(arguments: ["model.safetensors", "config.json"]) func survivesDamage(to path: String) async throws {
        let files = SampleCheckpoint().files
        let sound = try #require(files[path])
        let model = try folder.write(files: files, into: "model")
        var fuzzer = Fuzzer()
        var refused = 0
        for _ in 0..<Fuzzer.rounds / 5 {
            try folder.write(files: [path: fuzzer.damaging(sound, within: min(sound.count, 1200))], into: "model")
            do { _ = try await store.pull(model) } catch is TenonError { refused += 1 }
        }
        #expect(refused > 0)
    }
}
