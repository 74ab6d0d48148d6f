import Foundation
import ModelTestSupport
import TenonEngine
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@testable import TenonCPU
@testable import TenonLlama

#if Llama
    import CLlama
    import CTenonKernels
#endif

/// llama.cpp is the reference for the embedded engine.
@Suite(.serialized, .enabled(if: Llama.isAvailable, "needs the package trait Llama")) struct OracleTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    /// Each engine rounds activations to eight bits in its own way, which moves random logits by a few percent.
    let tolerance = 0.04

    /// How far each set of kernels is from llama.cpp, which runs the `reference` file or else the same one.
    func errors(on file: GGUFFile, reference: GGUFFile? = nil) throws -> [Double] {
        let tokens = [Token].random(80)
        let options = EngineOptions(threads: 1)
        let expected = try Llama.load(reference ?? file, options: options).scores(of: tokens, outputCount: 20)
        return try InstructionSet.supported.map {
            try CPUEngine(file, options: options, instructions: $0).scores(of: tokens, outputCount: 20).relativeError(
                from: expected)
        }
    }

    func expectAgreement(on file: GGUFFile) throws {
        for error in try errors(on: file) { #expect(error < tolerance) }
    }

    @Test(arguments: Architecture.Family.allCases, CPUEngine.matrixTypes)
    func logitsAgree(family: Architecture.Family, type: TensorType) throws {
        try expectAgreement(on: RandomModel(family, type: type).write(to: folder["m.gguf"]))
    }

    @Test(arguments: [Rope.Scaling.linear(factor: 4), .yarn(factor: 4, originalContext: 1024)])
    func scaledRopeAgrees(scaling: Rope.Scaling) throws {
        var model = RandomModel(.qwen2)
        model.architecture.rope.scaling = scaling
        let scaled = try model.write(to: folder["m.gguf"])
        try expectAgreement(on: scaled)
        let unscaled = try RandomModel(.qwen2).write(to: folder["unscaled.gguf"])
        for error in try errors(on: unscaled, reference: scaled) { #expect(error > 2 * tolerance) }
    }

    @Test func llama3RopeAndSeparateOutputWeightsAgree() throws {
        let file = try RandomModel().write(to: folder["m.gguf"]) { _, shapes in
            shapes[Rope.divisorsTensor] = [32]
            shapes["output.weight"] = shapes["token_embd.weight"]
        }
        try expectAgreement(on: file)
    }

    /// `TENON_ORACLE_MODEL` and `TENON_ORACLE_TEXT` name another model, and another text to score all of.
    /// `TENON_ORACLE_TOLERANCE` is for coarser weights.
    @Test func perplexityAgreesOnARealModel() async throws {
        let environment = ProcessInfo.processInfo.environment.mapValues { URL(filePath: $0) }
        let small = try await TestModel.small()
        let file = try GGUFFile(environment["TENON_ORACLE_MODEL"] ?? small)
        let text =
            try environment["TENON_ORACLE_TEXT"].map { try TextFile($0).text }
            ?? String(TextFile(Repository.root.appending(path: "LICENSE")).text.suffix(1500))
        let tokens = try BytePairTokenizer(file).encode(text)
        let perplexities = try [CPUEngine(file), Llama.load(file)].map { engine in
            let scores = try stride(from: 0, to: tokens.count - 1, by: 512).flatMap { start in
                let piece = tokens[start...].prefix(513)
                let sequence = try engine.makeSequence()
                defer { engine.release(sequence) }
                let all = try engine.evaluate(Array(piece.dropLast()), in: sequence, outputCount: piece.count - 1)
                return zip(all, piece.dropFirst()).map { $0.logProbability(at: Int($1)) }
            }
            return exp(-scores.reduce(0, +) / Double(scores.count))
        }
        print(
            "Perplexity of \(file.url.lastPathComponent) on \(tokens.count) tokens, ours and llama.cpp's: \(perplexities)"
        )
        let share = ProcessInfo.processInfo.environment["TENON_ORACLE_TOLERANCE"].flatMap { Double($0) } ?? 0.01
        #expect(abs(perplexities[0] / perplexities[1] - 1) < share)
    }

    @Test func reportsWhyAFileDoesNotLoad() throws {
        let file = try RandomModel().write(to: folder["m.gguf"]) { metadata, _ in
            metadata["general.architecture"] = .string("kelp")
        }
        #expect(#expect(throws: TenonError.self) { try Llama.load(file) }?.message.contains("kelp") == true)
    }

    #if Llama
        @Test(arguments: InstructionSet.supported, CPUEngine.matrixTypes.filter { $0 != .f32 })
        func weightsUnpackAsInGGML(instructions: InstructionSet, type: TensorType) throws {
            let weights = try Weights(RandomModel(type: type).write(to: folder["m.gguf"]))
            let matrix = weights.layers[0].down
            let kernels = try #require(instructions.kernels)
            var own = [Float](repeating: 0, count: matrix.columns)
            var expected = own
            for row in [0, 1, matrix.rows - 1] {
                kernels.read_row(matrix, row, &own)
                ggml_get_type_traits(ggml_type(type.rawValue)).pointee.to_float(
                    matrix.bytes + row * matrix.row_bytes, &expected, Int64(matrix.columns))
                #expect(own.relativeError(from: expected) < 1e-6)
            }
            withExtendedLifetime(weights) {}
        }

        func expectSameTokens(on file: GGUFFile) throws {
            let own = try BytePairTokenizer(file)
            let reference = try LlamaTokenizer(LlamaModel(file), file: file)
            let parts = [
                " ", "  ", "     ", "\n", "\r\n", "\n\n", "\t", "\u{A0}", "\u{3000}", "'s", "'LL", "'", "don't", "tide",
                "Oban", "7", "12345",
                "3.14", "٣", "Ⅷ", "²", "潮が満ちる", "조수", "прилив", "e\u{301}", "é", "🌊", "👩‍👩‍👧", "🇸🇪", "!?", "-", "_", "$",
                "…", "。",
                "if (x[i] >= 0) { return a->b; }", "def f(x):\n    pass\n", #"{"a": [1, 2]}"#,
                "https://example.org/?q=1",
            ]
            var generator = SeededGenerator(seed: 5)
            for _ in 0..<500 {
                let text = (0..<12).compactMap { _ in parts.randomElement(using: &generator) }.joined()
                try #require(own.encode(text) == reference.encode(text), "\(text.debugDescription)")
            }
        }

        /// With a merge for every pair of bytes, a boundary in the wrong place changes the tokens.
        @Test(arguments: PreTokenizer.allCases) func tokensAgree(preTokenizer: PreTokenizer) throws {
            var model = RandomModel(type: .q4Type0)
            model.preTokenizer = preTokenizer
            model.mergeCount = 1 << 16
            try expectSameTokens(on: model.write(to: folder["m.gguf"]))
        }

        @Test(arguments: PreTokenizer.aliases.keys.sorted()) func tokensAgreeUnderAnotherName(name: String) throws {
            var model = RandomModel(type: .q4Type0)
            (model.mergeCount, model.architecture.layers) = (1 << 14, 1)
            try expectSameTokens(
                on: model.write(to: folder["m.gguf"]) { metadata, _ in metadata["tokenizer.ggml.pre"] = .string(name) })
        }

        @Test func tokensAgreeOnARealVocabulary() async throws {
            try expectSameTokens(on: GGUFFile(await TestModel.small()))
        }
    #endif
}

@Test(.disabled(if: Llama.isAvailable)) func aBuildWithoutLlamaSaysHowToGetIt() throws {
    let folder = try ScratchFolder()
    let error = #expect(throws: TenonError.self) { try Llama.load(RandomModel().write(to: folder["m.gguf"])) }
    #expect(error?.message.contains("pkg-config") == true)
}
