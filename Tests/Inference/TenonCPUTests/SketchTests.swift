import Foundation
import ModelTestSupport
import TenonCPU
import TenonEngine
import TenonGGUF
import TestSupport
import Testing

struct SketchTests {
    @Test(arguments: [UInt64.max, 0x1111_1111_1111_1111]) func itFindsTheSameLikeliestTokens(pattern: UInt64)
        async throws
    {
        let folder = try ScratchFolder()
        let engine = try await CPUEngine(GGUFFile(TestModel.small()))
        let tokens = engine.tokenizer.encode(
            "High water at Oban is at six, and the ferry leaves an hour later for Mull.")
        let sequence = engine.makeSequence()
        let exact = try engine.evaluate(tokens, in: sequence, outputCount: tokens.count)
        try #require(engine.makeSketch()).write(to: folder["sketch"])
        let file = try MappedFile(folder["sketch"])
        engine.useSketch(file.bytes, in: file)
        let mask = [UInt64](repeating: pattern, count: engine.vocabulary.count / 64)
        var sampler = Sampler()
        for (output, whole) in exact.enumerated() {
            var query = LogitsQuery(sequence: sequence, output: output)
            query.bestAmong = mask
            let few = try engine.logits(for: [query])[0]
            #expect(sampler.sample(few, allowed: mask) == sampler.sample(whole, allowed: mask))
            #expect(few.values == few.candidates?.map { whole.values[Int($0)] })
        }
    }
}
