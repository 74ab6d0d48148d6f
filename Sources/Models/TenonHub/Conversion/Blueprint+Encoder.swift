import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

extension Blueprint {
    /// A BERT encoder, as `sentence-transformers` saves it. `settings` is its `config.json`.
    static func encoder(_ settings: JSONReader, from source: any ModelSource) async throws -> Blueprint {
        func size(_ key: String) throws -> Int { try settings.required(key).integer() }
        let architecture = try EncoderArchitecture(
            layers: size("num_hidden_layers"), width: size("hidden_size"), feedForwardWidth: size("intermediate_size"),
            heads: size("num_attention_heads"), vocabularySize: size("vocab_size"),
            contextLength: size("max_position_embeddings"),
            epsilon: Float(settings["layer_norm_eps"]?.double() ?? 1e-12), tokenTypes: size("type_vocab_size"))
        if let fault = architecture.fault { throw TenonError(invalidModel: source.name, fault) }
        for (key, covered) in [("hidden_act", "gelu"), ("position_embedding_type", "absolute")] {
            guard let value = try settings[key]?.string(), value != covered else { continue }
            throw TenonError(cannotConvertEncoder: source.name, feature: "the \(key) \(value.quoted)")
        }
        try await requireMeanPooling(in: source)

        let tokenizer = try await UnigramDefinition(
            model: source.name, definition: source.required("tokenizer.json", from: source.json))
        var metadata = try tokenizer.metadata(vocabularySize: architecture.sizes.vocabularySize)
        metadata[EncoderArchitecture.windowKey] = try await source.json("sentence_bert_config.json")?["max_seq_length"]
            .map { .integer(try $0.integer()) }
        return Blueprint(
            metadata: metadata.merging(architecture.metadata) { $1 }, slots: architecture.slots,
            spellings: [
                "token_embd": "embeddings.word_embeddings", "token_types": "embeddings.token_type_embeddings",
                "position_embd": "embeddings.position_embeddings", "token_embd_norm": "embeddings.LayerNorm",
                "blk": "encoder.layer", "attn_q": "attention.self.query", "attn_k": "attention.self.key",
                "attn_v": "attention.self.value", "attn_output": "attention.output.dense",
                "attn_output_norm": "attention.output.LayerNorm", "ffn_up": "intermediate.dense",
                "ffn_down": "output.dense", "layer_output_norm": "output.LayerNorm",
            ],
            headSize: architecture.sizes.headSize, spareTensors: ["pooler.dense.weight", "pooler.dense.bias"])
    }

    /// Any other step after the encoder would give other vectors than the engine does.
    private static func requireMeanPooling(in source: any ModelSource) async throws {
        let steps = try await source.json("modules.json")?.elements().map { try $0.required("type").string() } ?? []
        let modes = try await source.json("1_Pooling/config.json")?.object()
            .filter { $0.key.hasPrefix("pooling_mode") && $0.value == true }
        guard modes?.map(\.key) == ["pooling_mode_mean_tokens"],
            steps.allSatisfy({ [".Transformer", ".Pooling", ".Normalize"].contains(where: $0.hasSuffix) })
        else {
            throw TenonError(cannotConvertEncoder: source.name, feature: "another output than the mean of its tokens")
        }
    }
}
