import TenonEngine
import TenonGGUF

/// An encoder's tensors.
struct EncoderWeights {
    struct Linear {
        let matrix: Matrix
        let bias: Tensors.Vector
    }

    struct Norm {
        let weight: Tensors.Vector
        let bias: Tensors.Vector
    }

    struct Layer {
        let query: Linear
        let key: Linear
        let value: Linear
        let attentionOutput: Linear
        let attentionNorm: Norm
        let up: Linear
        let down: Linear
        let outputNorm: Norm
    }

    let sizes: Architecture
    let tokens: Matrix
    /// A row for each position.
    let positions: Tensors.Vector
    /// What marks a token as one of the first, and here the only, text.
    let firstType: Tensors.Vector
    let inputNorm: Norm
    let layers: [Layer]
    private let tensors: Tensors

    init(_ file: GGUFFile) throws {
        let architecture = try EncoderArchitecture(file)
        let tensors = try Tensors(file, slots: architecture.slots, headSize: architecture.sizes.headSize)
        func linear(_ name: String) throws -> Linear {
            try Linear(matrix: tensors.matrix(name), bias: tensors.vector(name, "bias"))
        }
        func norm(_ name: String) throws -> Norm {
            try Norm(weight: tensors.vector(name), bias: tensors.vector(name, "bias"))
        }
        self.tensors = tensors
        sizes = architecture.sizes
        tokens = try tensors.matrix("token_embd")
        positions = try tensors.vector("position_embd")
        firstType = try tensors.vector("token_types")
        inputNorm = try norm("token_embd_norm")
        layers = try (0..<sizes.layers).map { "blk.\($0)" }.map { block in
            try Layer(
                query: linear("\(block).attn_q"), key: linear("\(block).attn_k"), value: linear("\(block).attn_v"),
                attentionOutput: linear("\(block).attn_output"), attentionNorm: norm("\(block).attn_output_norm"),
                up: linear("\(block).ffn_up"), down: linear("\(block).ffn_down"),
                outputNorm: norm("\(block).layer_output_norm"))
        }
    }
}
