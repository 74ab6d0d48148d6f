package import Foundation
import TenonEngine
package import TenonGGUF

/// Random models of designs that only llama.cpp runs.
package enum ForeignModel {
    /// Gemma 3: a window of 16 tokens, and a SentencePiece vocabulary.
    package static func gemma(at url: URL, template: String? = nil) throws -> GGUFFile {
        try RandomModel(.qwen3).write(to: url) { metadata, shapes in
            rename(&metadata, from: "qwen3", to: "gemma3")
            metadata["gemma3.attention.sliding_window"] = .integer(16)
            metadata["gemma3.attention.sliding_window_pattern"] = .integer(2)
            for layer in 0..<2 {
                for name in ["post_attention_norm", "post_ffw_norm"] { shapes["blk.\(layer).\(name).weight"] = [256] }
            }
            let groups: [(kind: Int, tokens: [String])] = [
                (2, ["<unk>"]), (3, ["<|im_start|>", "<|im_end|>"]), (4, ["<tool_call>", "</tool_call>", "\n\n"]),
                (6, (0..<256).map { String(format: "<0x%02X>", $0) }), (1, ["▁", "o", "k", "ok"]),
            ]
            let tokens = groups.flatMap(\.tokens)
            metadata = metadata.filter { !$0.key.hasPrefix("tokenizer") }
            metadata["tokenizer.chat_template"] = template.map(GGUFValue.string)
            metadata["tokenizer.ggml.model"] = .string("llama")
            metadata["tokenizer.ggml.tokens"] = .strings(ByteStrings(tokens.map(\.utf8)))
            metadata["tokenizer.ggml.token_type"] = .integers(
                groups.flatMap { repeatElement($0.kind, count: $0.tokens.count) })
            shapes["token_embd.weight"] = [256, tokens.count]
        }
    }

    /// Mamba, whose state is recurrent.
    package static func mamba(at url: URL) throws -> GGUFFile {
        try RandomModel(type: .f32).write(to: url) { metadata, shapes in
            rename(&metadata, from: "llama", to: "mamba")
            let sizes = [
                "block_count": 1, "embedding_length": 32, "attention.head_count": 0, "attention.head_count_kv": 0,
                "ssm.conv_kernel": 4, "ssm.inner_size": 64, "ssm.state_size": 16, "ssm.time_step_rank": 8,
            ]
            for (key, size) in sizes { metadata["mamba.\(key)"] = .integer(size) }
            shapes = [
                "token_embd.weight": [32, shapes["token_embd.weight"]?[1] ?? 0], "output_norm.weight": [32],
                "blk.0.attn_norm.weight": [32], "blk.0.ssm_in.weight": [32, 128], "blk.0.ssm_conv1d.weight": [4, 64],
                "blk.0.ssm_conv1d.bias": [64], "blk.0.ssm_x.weight": [64, 40], "blk.0.ssm_dt.weight": [8, 64],
                "blk.0.ssm_dt.bias": [64], "blk.0.ssm_a": [16, 64], "blk.0.ssm_d": [64],
                "blk.0.ssm_out.weight": [64, 32],
            ]
        }
    }

    private static func rename(_ metadata: inout [String: GGUFValue], from old: String, to new: String) {
        metadata = Dictionary(uniqueKeysWithValues: metadata.map { ($0.replacing("\(old).", with: "\(new)."), $1) })
        metadata["general.architecture"] = .string(new)
    }
}
