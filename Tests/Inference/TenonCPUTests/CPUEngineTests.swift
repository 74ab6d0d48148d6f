import Foundation
import ModelTestSupport
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@Suite(.serialized) struct CPUEngineTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    @Test(arguments: InstructionSet.supported) func aRealModelAnswers(instructions: InstructionSet) async throws {
        let engine = try CPUEngine(GGUFFile(await TestModel.small()), instructions: instructions)
        let prompt = "<|im_start|>user\nWhat is the capital of France?<|im_end|>\n<|im_start|>assistant\n"
        var next = engine.tokenizer.encode(trusted: prompt)
        var answer = [Token]()
        var sampler = Sampler()
        let sequence = engine.makeSequence()
        for _ in 0..<7 {
            let token = sampler.sample(try engine.evaluate(next, in: sequence)[0])
            next = [try #require(token)]
            answer += next
        }
        #expect(engine.vocabulary.text(of: answer).contains("Paris"))
    }

    @Test func theFullPagesOfACopiedPrefixCountAsShared() throws {
        let engine = try CPUEngine(RandomModel().write(to: folder["m.gguf"]))
        let (first, second) = (engine.makeSequence(), engine.makeSequence())
        _ = try engine.evaluate([Token].random(100), in: first)
        engine.copyPrefix(of: first, length: 90, to: second)
        _ = try engine.evaluate([Token].random(5), in: second)
        #expect(engine.sharedTokenCount == 64)
        engine.release(first)
        #expect(engine.sharedTokenCount == 0)
    }

    /// Drafts and caches leave greedy output unchanged only because of this.
    @Test(arguments: InstructionSet.supported, [TensorType.q4Type0, .q4K, .q6K])
    func batchesAndThreadsChangeNoBit(instructions: InstructionSet, type: TensorType) throws {
        var model = RandomModel(.qwen3, type: type)
        model.architecture.feedForwardWidth = 2304
        model.architecture.headSize = 64
        let file = try model.write(to: folder["m.gguf"])
        let tokens = [Token].random(210)
        let whole = try CPUEngine(file, options: EngineOptions(threads: 1), instructions: instructions).scores(
            of: tokens, outputCount: 210)
        let engine = try CPUEngine(file, options: EngineOptions(threads: 3), instructions: instructions)
        let sequence = engine.makeSequence()
        let pieces = try (1...20).flatMap { count in
            let next = Array(tokens[engine.length(of: sequence)...].prefix(count))
            return try engine.evaluate(next, in: sequence, outputCount: count).flatMap(\.values)
        }
        let isIdentical = pieces == whole
        #expect(isIdentical)
    }

    @Test(arguments: [16, 48, 80, 128]) func everyPathAgreesOnUnusualHeads(headSize: Int) throws {
        var model = RandomModel(.qwen2)
        model.architecture.heads = 14
        model.architecture.headSize = headSize
        let file = try model.write(to: folder["m.gguf"])
        let results = try InstructionSet.supported.map { try CPUEngine(file, instructions: $0).scores(of: .random(70)) }
        for result in results { #expect(result.relativeError(from: results[0]) < 0.03) }
    }

    typealias Edit = @Sendable (inout [String: GGUFValue], inout [String: [Int]]) -> Void

    @Test func namesWhatOnlyLlamaCppRuns() throws {
        let cases: [(String, Edit)] = [
            ("'mamba'", { metadata, _ in metadata["general.architecture"] = .string("mamba") }),
            ("experts", { metadata, _ in metadata["llama.expert_count"] = .integer(8) }),
            ("'tekken'", { metadata, _ in metadata["tokenizer.ggml.pre"] = .string("tekken") }),
            ("tokenizer 'llama'", { metadata, _ in metadata["tokenizer.ggml.model"] = .string("llama") }),
            ("dimension_count", { metadata, _ in metadata["llama.rope.dimension_count"] = .integer(32) }),
            ("ffn_up.bias", { _, shapes in shapes["blk.0.ffn_up.bias"] = [576] }),
        ]
        let files = try cases.map { ($0, try RandomModel().write(to: folder["m.gguf"], edit: $1)) }
        for (name, file) in files + [
            ("IQ2_XXS", try RandomModel(type: TensorType(rawValue: 16)).write(to: folder["m.gguf"]))
        ] {
            let error = try #require(throws: TenonError.self) { try CPUEngine(file) }
            #expect(error.code == .unsupportedModel && error.message.contains(name))
        }
    }

    @Test func refusesSizesThatDisagree() throws {
        let cases: [(String, Edit)] = [
            ("blk.1.ffn_up.weight' is missing", { _, shapes in shapes["blk.1.ffn_up.weight"] = nil }),
            ("token_embd.weight' has the shape", { _, shapes in shapes["token_embd.weight"] = [256, 100] }),
            ("number of heads is 0", { metadata, _ in metadata["llama.attention.head_count"] = .integer(0) }),
            ("cannot share", { metadata, _ in metadata["llama.attention.head_count_kv"] = .integer(3) }),
            ("number of layers", { metadata, _ in metadata["llama.block_count"] = .integer(1 << 31) }),
            ("rope", { metadata, _ in metadata["llama.rope.freq_base"] = .float(.nan) }),
            ("wrong type", { metadata, _ in metadata["llama.context_length"] = .string("long") }),
            ("eos token", { metadata, _ in metadata["tokenizer.ggml.eos_token_id"] = .integer(9999) }),
        ]
        for (cause, edit) in cases {
            let error = try #require(throws: TenonError.self) {
                try CPUEngine(RandomModel().write(to: folder["m.gguf"], edit: edit))
            }
            #expect(error.code == .invalidModel && error.message.contains(cause) && error.message.contains("m.gguf"))
        }
    }

    /// A damaged header gives an error, or a model that runs.
    @Test func survivesDamagedHeaders() throws {
        var model = RandomModel(.qwen2, type: .q4Type0)
        (model.mergeCount, model.architecture.layers, model.architecture.width, model.architecture.feedForwardWidth) = (
            4, 1, 32, 32
        )
        let weights = try model.write(to: folder["m.gguf"]).tensors.values.reduce(0) { $0 + $1.bytes.count }
        let sound = [UInt8](try Data(contentsOf: folder["m.gguf"]))
        var fuzzer = Fuzzer()
        var ran = 0
        var refused = 0
        for _ in 0..<Fuzzer.rounds {
            try Data(fuzzer.damaging(sound, within: sound.count - weights)).write(to: folder["damaged.gguf"])
            do {
                let engine = try CPUEngine(GGUFFile(folder["damaged.gguf"]), options: EngineOptions(threads: 1))
                _ = try engine.scores(of: engine.tokenizer.encode(trusted: "Tide é<|im_end|>") + [0])
                ran += 1
            } catch is TenonError {
                refused += 1
            }
        }
        #expect(ran > 0 && refused > 0)
    }
}
