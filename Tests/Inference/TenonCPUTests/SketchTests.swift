import Foundation
import ModelTestSupport
import TenonEngine
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@testable import TenonCPU

struct SketchTests {
    @Test func aRoughScoreThatIsFarTooHighHidesNoBetterToken() {
        let exact: [Float] = [8, 10, 1, 30]
        let contenders = OutputSketch.contenders(in: [16, 9, 2, 30], allowed: [0b0111]) { exact[Int($0)] }
        #expect(contenders == [0, 1])
    }

    /// `TENON_ORACLE_MODEL` and `TENON_ORACLE_TEXT` name another model, and a longer text.
    @Test(arguments: [UInt64.max, 0x1111_1111_1111_1111]) func aSketchFindsTheSameLikeliestTokens(pattern: UInt64)
        async throws
    {
        let folder = try ScratchFolder()
        let environment = ProcessInfo.processInfo.environment.mapValues { URL(filePath: $0) }
        let small = try await TestModel.small()
        let engine = try CPUEngine(GGUFFile(environment["TENON_ORACLE_MODEL"] ?? small))
        let tokens = engine.tokenizer.encode(
            try environment["TENON_ORACLE_TEXT"].map { try TextFile($0).text }
                ?? "High water at Oban is at six, and the ferry leaves an hour later for Mull.")
        try #require(engine.makeSketch()).write(to: folder["sketch"])
        let file = try MappedFile(folder["sketch"])
        engine.useSketch(file.bytes, in: file)

        let mask = [UInt64](repeating: pattern, count: engine.vocabulary.count / 64)
        let sequence = engine.makeSequence()
        var sampler = Sampler()
        var rowsScored = 0
        for start in stride(from: 0, to: tokens.count, by: 64) {
            let piece = Array(tokens[start...].prefix(64))
            let exact = try engine.evaluate(piece, in: sequence, outputCount: piece.count)
            let queries = piece.indices.map { output in
                var query = LogitsQuery(sequence: sequence, output: output)
                query.bestAmong = mask
                return query
            }
            for (few, whole) in zip(try engine.logits(for: queries), exact) {
                #expect(sampler.sample(few, allowed: mask) == sampler.sample(whole, allowed: mask))
                #expect(few.values == few.candidates?.map { whole.values[Int($0)] })
                rowsScored += few.values.count
            }
        }
        print("At \(tokens.count) positions, the sketch left \(rowsScored / tokens.count) rows on average.")
    }
}
