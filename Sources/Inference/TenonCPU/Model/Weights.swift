import TenonEngine
import TenonGGUF

/// A language model's tensors.
struct Weights {
    typealias Vector = Tensors.Vector

    /// How a layer makes its queries, its keys or its values.
    struct Projection {
        let matrix: Matrix
        let bias: Vector?
        /// Applied to each head.
        let norm: Vector?
    }

    struct Layer {
        let attentionNorm: Vector
        let query: Projection
        let key: Projection
        let value: Projection
        let attentionOutput: Matrix
        let feedForwardNorm: Vector
        let gate: Matrix
        let up: Matrix
        let down: Matrix
    }

    let architecture: Architecture
    let embeddings: Matrix
    let layers: [Layer]
    let outputNorm: Vector
    let output: Matrix
    /// The angle by which each pair of a head turns from one position to the next.
    let ropeFrequencies: [Double]
    private let tensors: Tensors

    init(_ file: GGUFFile) throws {
        let architecture = try Architecture(file)
        let tensors = try Tensors(file, slots: architecture.slots, headSize: architecture.headSize)
        func vector(_ name: String) throws -> Vector { try tensors.vector(name) }
        let (matrix, optionalVector) = (tensors.matrix, tensors.optionalVector)
        func projection(_ name: String) throws -> Projection {
            Projection(
                matrix: try matrix(name), bias: optionalVector("\(name).bias"),
                norm: optionalVector("\(name)_norm.weight"))
        }

        self.tensors = tensors
        self.architecture = architecture
        embeddings = try matrix("token_embd")
        layers = try (0..<architecture.layers).map { "blk.\($0)" }.map { block in
            try Layer(
                attentionNorm: vector("\(block).attn_norm"), query: projection("\(block).attn_q"),
                key: projection("\(block).attn_k"), value: projection("\(block).attn_v"),
                attentionOutput: matrix("\(block).attn_output"), feedForwardNorm: vector("\(block).ffn_norm"),
                gate: matrix("\(block).ffn_gate"), up: matrix("\(block).ffn_up"), down: matrix("\(block).ffn_down"))
        }
        outputNorm = try vector("output_norm")
        output = file.tensors["output.weight"] == nil ? embeddings : try matrix("output")
        let divisors: Vector? = optionalVector(Rope.divisorsTensor)
        ropeFrequencies = architecture.rope.frequencies(headSize: architecture.headSize).enumerated()
            .map { $1 / Double(divisors?[$0] ?? 1) }
    }
}
