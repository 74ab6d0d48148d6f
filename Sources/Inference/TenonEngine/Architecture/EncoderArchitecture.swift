import FoundationEssentials
package import TenonGGUF
import TenonSupport

/// The sizes of a BERT encoder whose tokens' states are averaged: what the converter writes and the embedded engine reads.
package struct EncoderArchitecture: Sendable {
    /// What both a checkpoint and a GGUF file call it.
    package static let name: String = "bert"
    /// The key of the most tokens that the model was trained to read at once.
    package static let windowKey: String = "tenon.embedding.window"

    /// The value of `pooling_type` that stands for the mean.
    private static let meanPooling: Int = 1

    /// Those of a decoder, whose limits hold here too. The family and the rope are not used.
    package let sizes: Architecture
    package let tokenTypes: Int

    package init(
        layers: Int, width: Int, feedForwardWidth: Int, heads: Int, vocabularySize: Int, contextLength: Int,
        epsilon: Float, tokenTypes: Int
    ) {
        sizes = Architecture(
            family: .llama, layers: layers, width: width, feedForwardWidth: feedForwardWidth, heads: heads,
            keyValueHeads: heads, headSize: width / max(heads, 1), vocabularySize: vocabularySize,
            contextLength: contextLength, epsilon: epsilon, rope: Rope(base: 10_000))
        self.tokenTypes = tokenTypes
    }

    package init(_ file: GGUFFile) throws {
        guard try file.required("general.architecture", \.string) == Self.name else {
            throw TenonError(
                .unsupportedModel, "\(file.url.path) is not a BERT encoder, so it makes no embeddings. Use minilm.")
        }
        func size(_ key: String) throws -> Int { try file.required("\(Self.name).\(key)", \.integer) }
        guard try size("pooling_type") == Self.meanPooling else {
            throw TenonError(.unsupportedModel, "\(file.url.path) does not average its tokens' states. Use minilm.")
        }
        self.init(
            layers: try size("block_count"), width: try size("embedding_length"),
            feedForwardWidth: try size("feed_forward_length"), heads: try size("attention.head_count"),
            vocabularySize: try file.required("tokenizer.ggml.tokens", \.strings).count,
            contextLength: try size("context_length"),
            epsilon: try file.required("\(Self.name).attention.layer_norm_epsilon", \.float),
            tokenTypes: try file.required("tokenizer.ggml.token_type_count", \.integer))
        if let fault { throw file.invalid(fault) }
    }

    /// Why no encoder can have these numbers, if that is so.
    package var fault: String? {
        if let fault = sizes.fault { return fault }
        guard sizes.heads * sizes.headSize == sizes.width else { return "its heads do not add up to its width" }
        return sizes.contextLength > 2 && tokenTypes > 0 ? nil : "it has no room for a text, or no token types"
    }

    /// Every tensor, in the order of use.
    package var slots: [TensorSlot] {
        let width = sizes.width
        func norm(_ name: String) -> [TensorSlot] {
            [TensorSlot("\(name).weight", width), TensorSlot("\(name).bias", width)]
        }
        func linear(_ name: String, _ columns: Int, _ rows: Int) -> [TensorSlot] {
            [TensorSlot("\(name).weight", columns, rows), TensorSlot("\(name).bias", rows)]
        }
        var slots: [TensorSlot] = [
            TensorSlot("token_embd.weight", width, sizes.vocabularySize),
            TensorSlot(table: "token_types.weight", width, tokenTypes),
            TensorSlot(table: "position_embd.weight", width, sizes.contextLength),
        ]
        slots += norm("token_embd_norm")
        for block in (0..<sizes.layers).map({ "blk.\($0)" }) {
            slots += ["q", "k", "v", "output"].flatMap { linear("\(block).attn_\($0)", width, width) }
            slots += norm("\(block).attn_output_norm") + linear("\(block).ffn_up", width, sizes.feedForwardWidth)
            slots += linear("\(block).ffn_down", sizes.feedForwardWidth, width) + norm("\(block).layer_output_norm")
        }
        return slots
    }

    package var metadata: [String: GGUFValue] {
        let own: [String: GGUFValue] = [
            "block_count": .integer(sizes.layers), "embedding_length": .integer(sizes.width),
            "feed_forward_length": .integer(sizes.feedForwardWidth), "attention.head_count": .integer(sizes.heads),
            "context_length": .integer(sizes.contextLength), "attention.layer_norm_epsilon": .float(sizes.epsilon),
            "attention.causal": .bool(false), "pooling_type": .integer(Self.meanPooling),
        ]
        return own.reduce(
            into: ["general.architecture": .string(Self.name), "tokenizer.ggml.token_type_count": .integer(tokenTypes)]
        ) { $0["\(Self.name).\($1.key)"] = $1.value }
    }
}
