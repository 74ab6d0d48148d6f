import FoundationEssentials
package import TenonEngine
package import TenonGGUF
import TenonSupport

/// The embedded engine's other half, which turns texts into vectors with a BERT encoder. One thread uses it at a time.
package final class CPUEmbedder {
    /// The file's name and a digest of some of its weights, which tells whether two vectors can be compared.
    package let model: String
    package let tokenizer: UnigramTokenizer

    private let encoder: Encoder
    /// The most tokens of a text that are read at once.
    private let window: Int

    package init(_ file: GGUFFile, options: EngineOptions = EngineOptions(), instructions: InstructionSet? = nil) throws
    {
        let weights = try EncoderWeights(file)
        tokenizer = try UnigramTokenizer(file)
        // A model has more positions than the texts that it was trained on had tokens.
        let trained = try file.optional(EncoderArchitecture.windowKey, \.integer) ?? .max
        window = max(min(trained, weights.sizes.contextLength, Multiplier.capacity), 3) - 2
        encoder = try Encoder(
            weights: weights, kernels: (instructions ?? InstructionSet.supported[0]).requiredKernels(),
            threads: options.threadCount())
        let sample = file.tensors["blk.\(weights.sizes.layers - 1).attn_output.weight"].map { Array($0.bytes) } ?? []
        model = "\(file.url.deletingPathExtension().lastPathComponent)@\(SHA256.hexDigest(of: sample).prefix(8))"
    }

    /// The mean of each text's token states, scaled to a length of 1. A long text is read in equal parts, and all count.
    package func vectors(for texts: [String], checkCancellation: () throws -> Void = {}) throws -> [[Float]] {
        try vectors(of: texts.map(tokenizer.encode), checkCancellation: checkCancellation)
    }

    /// The same, for texts that have been encoded.
    package func vectors(of texts: [[Token]], checkCancellation: () throws -> Void) throws -> [[Float]] {
        var sums = [[Float]](repeating: Array(repeating: 0, count: encoder.weights.sizes.width), count: texts.count)
        var batch: [(text: Int, tokens: [Token])] = []
        func run() throws {
            try checkCancellation()
            for (part, sum) in zip(batch, encoder.forward(batch.map(\.tokens))) {
                sums[part.text] = zip(sums[part.text], sum).map(+)
            }
            batch = []
        }
        for (index, text) in texts.enumerated() {
            for part in parts(of: text) {
                if batch.reduce(part.count, { $0 + $1.tokens.count }) > Multiplier.capacity { try run() }
                batch.append((index, part))
            }
        }
        if !batch.isEmpty { try run() }
        return try sums.map { sum in
            let length = sum.reduce(0) { $0 + $1 * $1 }.squareRoot()
            guard length.isNormal else { throw TenonError(invalidModel: model, "it gives vectors that are no numbers") }
            return sum.map { $0 / length }
        }
    }

    private func parts(of tokens: [Token]) -> [[Token]] {
        let count = max((tokens.count + window - 1) / window, 1)
        return (0..<count).map { part in
            [tokenizer.opening] + tokens[part * tokens.count / count..<(part + 1) * tokens.count / count]
                + [tokenizer.closing]
        }
    }
}
