import Foundation
import TenonEngine
import TenonJSON
import TenonSupport
import TestSupport

/// The files of a tiny model, as `transformers` saves them.
struct SampleCheckpoint {
    var config: JSON.Object
    var shapes: [String: [Int]]
    var element = "BF16"
    var shardCount = 1

    init(_ type: String = "llama") {
        config = [
            "model_type": .string(type), "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1,
            "num_attention_heads": 2, "num_key_value_heads": 1, "vocab_size": 264, "max_position_embeddings": 512,
            "eos_token_id": [257], "rope_scaling": .null,
        ]
        var layer = [
            "input_layernorm.weight": [32], "post_attention_layernorm.weight": [32],
            "self_attn.q_proj.weight": [32, 32],
            "self_attn.k_proj.weight": [16, 32], "self_attn.v_proj.weight": [16, 32],
            "self_attn.o_proj.weight": [32, 32],
            "mlp.gate_proj.weight": [64, 32], "mlp.up_proj.weight": [64, 32], "mlp.down_proj.weight": [32, 64],
        ]
        if type == "qwen2" {
            for (name, size) in ["q": 32, "k": 16, "v": 16] { layer["self_attn.\(name)_proj.bias"] = [size] }
        }
        if type == "qwen3" { for name in ["q", "k"] { layer["self_attn.\(name)_norm.weight"] = [16] } }
        shapes = ["model.embed_tokens.weight": [264, 32], "model.norm.weight": [32], "lm_head.weight": [264, 32]]
        for (name, shape) in layer { shapes["model.layers.0.\(name)"] = shape }
    }

    /// Sixteenths, which every type of element holds exactly.
    func values(of name: String) -> [Float] {
        var generator = SeededGenerator(seed: name.utf8.reduce(0) { $0 &* 31 &+ UInt64($1) })
        return (0..<(shapes[name] ?? []).reduce(1, *)).map { _ in
            Float(Int.random(in: -16...16, using: &generator)) / 16
        }
    }

    var files: [String: [UInt8]] {
        let spellings = ByteAlphabet.spellings.map { String(decoding: $0, as: UTF8.self) } + ["ab"]
        let pattern =
            #"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"#
        let vocabulary = JSON.object(JSON.Object(spellings.enumerated().map { ($1, JSON($0)) }))
        let steps: JSON = [
            ["type": "Split", "pattern": ["Regex": .string(pattern)]], ["type": "ByteLevel", "use_regex": false],
        ]
        var documents: [String: JSON] = [
            "config.json": .object(config), "tokenizer_config.json": ["chat_template": "{{ messages }}"],
            "tokenizer.json": [
                "model": ["type": "BPE", "vocab": vocabulary, "merges": [["a", "b"]]],
                "pre_tokenizer": ["pretokenizers": steps],
                "added_tokens": [
                    ["id": 257, "content": "<|end|>", "special": true], ["id": 258, "content": "<tool_call>"],
                ],
            ],
        ]
        let places = shapes.keys.sorted().enumerated().map {
            ($1, shardCount == 1 ? "model.safetensors" : "model-\($0 % shardCount).safetensors")
        }
        if shardCount > 1 {
            documents["model.safetensors.index.json"] = [
                "weight_map": .object(JSON.Object(places.map { ($0, .string($1)) }))
            ]
        }
        let weights = Dictionary(grouping: places, by: \.1).mapValues { safetensors(of: $0.map(\.0)) }
        return documents.mapValues { Array($0.text().utf8) }.merging(weights) { $1 }
            .merging(["README.md": Array("---\r\nlanguage:\r\n- en\r\n- 'fr'\r\nlicense: mit\r\n---\r\n".utf8)]) { $1 }
    }

    private func safetensors(of names: [String]) -> [UInt8] {
        var header: JSON.Object = ["__metadata__": ["format": "pt"]]
        var data: [UInt8] = []
        for name in names {
            let start = data.count
            let values = values(of: name)
            let halves = values.map { element == "F16" ? Float16($0).bitPattern : UInt16($0.bitPattern >> 16) }
            data += element == "F32" ? values.withUnsafeBytes(Array.init) : halves.withUnsafeBytes(Array.init)
            header[name] = [
                "dtype": .string(element), "shape": .array((shapes[name] ?? []).map { JSON($0) }),
                "data_offsets": [JSON(start), JSON(data.count)],
            ]
        }
        let text = Array(JSON.object(header).text().utf8)
        return withUnsafeBytes(of: text.count, Array.init) + text + data
    }
}

extension ScratchFolder {
    /// Writes files into a folder within this one, and returns that folder's path.
    @discardableResult
    func write(files: [String: [UInt8]], into name: String) throws -> String {
        try File.createFolder(self[name])
        for (path, bytes) in files { try Data(bytes).write(to: self["\(name)/\(path)"]) }
        return self[name].path
    }
}
