import FoundationEssentials
package import TenonGGUF
import TenonSupport

/// The sizes and settings of a transformer like Llama: what the converter writes and the embedded engine reads.
package struct Architecture: Sendable {
    package enum Family: String, CaseIterable, Sendable {
        case llama, qwen2, qwen3, smollm3

        /// Which two values of a head the rope turns together, in a GGUF file.
        package var ropeLayout: Rope.Layout {
            switch self {
            case .llama, .smollm3: .neighbours
            case .qwen2, .qwen3: .halves
            }
        }

        /// Whether a layer has a rope. GGUF has no key for this, so it follows from the family.
        package func hasRope(inLayer layer: Int) -> Bool { self != .smollm3 || !(layer + 1).isMultiple(of: 4) }
    }

    package var family: Family
    package var layers: Int
    package var width: Int
    package var feedForwardWidth: Int
    package var heads: Int
    package var keyValueHeads: Int
    package var headSize: Int
    package var vocabularySize: Int
    package var contextLength: Int
    package var epsilon: Float
    package var rope: Rope

    package init(
        family: Family, layers: Int, width: Int, feedForwardWidth: Int, heads: Int, keyValueHeads: Int, headSize: Int,
        vocabularySize: Int, contextLength: Int, epsilon: Float, rope: Rope
    ) {
        self.family = family
        self.layers = layers
        self.width = width
        self.feedForwardWidth = feedForwardWidth
        self.heads = heads
        self.keyValueHeads = keyValueHeads
        self.headSize = headSize
        self.vocabularySize = vocabularySize
        self.contextLength = contextLength
        self.epsilon = epsilon
        self.rope = rope
    }

    /// Why no model can have these numbers, if that is so. The limits are several times those of the largest models.
    package var fault: String? {
        let sizes: [(name: String, value: Int, limit: Int)] = [
            ("number of layers", layers, 1024), ("width", width, 1 << 16),
            ("feed-forward width", feedForwardWidth, 1 << 18), ("number of heads", heads, 1024),
            ("number of key-value heads", keyValueHeads, 1024), ("head size", headSize, 512),
            ("vocabulary size", vocabularySize, 1 << 21), ("context length", contextLength, 1 << 27),
        ]
        if let size = sizes.first(where: { !(1...$0.limit).contains($0.value) }) {
            return "its \(size.name) is \(size.value), outside 1 to \(size.limit)"
        }
        guard heads.isMultiple(of: keyValueHeads), headSize.isMultiple(of: 2) else {
            return "\(heads) heads of size \(headSize) cannot share \(keyValueHeads) key-value heads"
        }
        return epsilon >= 0 && epsilon < 1 && rope.isSound ? nil : "its epsilon or rope settings are out of range"
    }

    /// Every tensor of the family, in the order of use.
    package var slots: [TensorSlot] {
        let queries = heads * headSize
        let keys = keyValueHeads * headSize
        var layer: [TensorSlot] = [TensorSlot("attn_norm.weight", width)]
        for (name, rows) in [("attn_q", queries), ("attn_k", keys), ("attn_v", keys)] {
            layer += [TensorSlot("\(name).weight", width, rows), TensorSlot("\(name).bias", rows, isRequired: false)]
        }
        if family == .qwen3 {
            layer += [TensorSlot("attn_q_norm.weight", headSize), TensorSlot("attn_k_norm.weight", headSize)]
        }
        layer += [
            TensorSlot("attn_output.weight", queries, width), TensorSlot("ffn_norm.weight", width),
            TensorSlot("ffn_gate.weight", width, feedForwardWidth),
            TensorSlot("ffn_up.weight", width, feedForwardWidth),
            TensorSlot("ffn_down.weight", feedForwardWidth, width),
        ]
        let numbered: [TensorSlot] = (0..<layers).flatMap { index in
            layer.map { TensorSlot("blk.\(index).\($0.name)", shape: $0.shape, isRequired: $0.isRequired) }
        }
        return [TensorSlot("token_embd.weight", width, vocabularySize)] + numbered + [
            TensorSlot("output_norm.weight", width),
            TensorSlot("output.weight", width, vocabularySize, isRequired: false),
            TensorSlot(Rope.divisorsTensor, headSize / 2, isRequired: false),
        ]
    }
}

extension Architecture {
    /// Reads a file's metadata, and throws `unsupportedModel` if it is of another family or a variant of one.
    package init(_ file: GGUFFile) throws {
        let name = try file.required("general.architecture", \.string)
        guard name != EncoderArchitecture.name else {
            throw TenonError(
                .invalidInput, "\(file.url.path) is an embedding model, which writes no text. Name a language model.")
        }
        guard let family = Family(rawValue: name) else { throw file.unsupported("the architecture \(name.quoted)") }
        func optional(_ key: String) throws -> Int? {
            if file.metadata["\(name).\(key)"]?.integers != nil { throw file.unsupported("layers of different sizes") }
            return try file.optional("\(name).\(key)", \.integer)
        }
        func size(_ key: String) throws -> Int { try optional(key) ?? file.required("\(name).\(key)", \.integer) }
        let width = try size("embedding_length")
        let heads = try size("attention.head_count")
        self.init(
            family: family, layers: try size("block_count"), width: width,
            feedForwardWidth: try size("feed_forward_length"), heads: heads,
            keyValueHeads: try optional("attention.head_count_kv") ?? heads,
            headSize: try optional("attention.key_length") ?? width / max(heads, 1),
            vocabularySize: try file.required("tokenizer.ggml.tokens", \.strings).count,
            contextLength: try size("context_length"),
            epsilon: try file.required("\(name).attention.layer_norm_rms_epsilon", \.float),
            rope: try Rope(file, family: name))
        if let fault { throw file.invalid(fault) }
        if try optional("expert_count") ?? 0 > 0 { throw file.unsupported("a mixture of experts") }
        for key in ["attention.value_length", "rope.dimension_count"] where try optional(key) ?? headSize != headSize {
            throw file.unsupported("a value of '\(name).\(key)' other than the head size")
        }
    }

    package var metadata: [String: GGUFValue] {
        let sizes: [String: Int] = [
            "block_count": layers, "embedding_length": width, "feed_forward_length": feedForwardWidth,
            "attention.head_count": heads, "attention.head_count_kv": keyValueHeads, "attention.key_length": headSize,
            "attention.value_length": headSize, "rope.dimension_count": headSize, "context_length": contextLength,
        ]
        var result: [String: GGUFValue] = ["general.architecture": .string(family.rawValue)]
        for (key, value) in sizes.mapValues(GGUFValue.integer).merging(rope.metadata, uniquingKeysWith: { $1 }) {
            result["\(family).\(key)"] = value
        }
        result["\(family).attention.layer_norm_rms_epsilon"] = .float(epsilon)
        return result
    }
}
