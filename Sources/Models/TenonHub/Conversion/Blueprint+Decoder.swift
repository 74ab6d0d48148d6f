import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

extension Blueprint {
    /// A language model like Llama. `settings` is its `config.json`.
    static func decoder(_ settings: JSONReader, from source: any ModelSource) async throws -> Blueprint {
        let configuration = try ModelConfiguration(settings, model: source.name)
        let architecture = configuration.architecture
        let tokenizer = try await TokenizerDefinition(
            model: source.name, definition: source.required("tokenizer.json", from: source.json),
            settings: source.json("tokenizer_config.json"), modelSettings: settings,
            template: source.text("chat_template.jinja")?.text,
            toolTemplate: source.text("additional_chat_templates/tool_use.jinja")?.text,
            generationSettings: source.json("generation_config.json"))
        return Blueprint(
            metadata: try tokenizer.metadata(vocabularySize: architecture.vocabularySize)
                .merging(architecture.metadata) { $1 },
            slots: architecture.slots,
            spellings: [
                "token_embd": "model.embed_tokens", "output_norm": "model.norm", "output": "lm_head",
                "blk": "model.layers", "attn_norm": "input_layernorm", "attn_q": "self_attn.q_proj",
                "attn_k": "self_attn.k_proj", "attn_v": "self_attn.v_proj", "attn_output": "self_attn.o_proj",
                "attn_q_norm": "self_attn.q_norm", "attn_k_norm": "self_attn.k_norm",
                "ffn_norm": "post_attention_layernorm", "ffn_gate": "mlp.gate_proj", "ffn_up": "mlp.up_proj",
                "ffn_down": "mlp.down_proj",
            ],
            headSize: architecture.headSize,
            spareTensors: [".inv_freq"] + (configuration.tiesEmbeddings ? ["lm_head.weight"] : []),
            interleavedTensors: architecture.family.ropeLayout == .neighbours ? [".attn_q.", ".attn_k."] : [],
            ropeDivisors: configuration.ropeDivisors)
    }
}
