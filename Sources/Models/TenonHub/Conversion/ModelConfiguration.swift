import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

/// A checkpoint's `config.json`.
struct ModelConfiguration: Sendable {
    private(set) var architecture: Architecture
    /// Llama 3's rope scaling, in the form that GGUF stores it.
    private(set) var ropeDivisors: [Float]?
    /// Whether the embeddings are also the output weights.
    let tiesEmbeddings: Bool

    init(_ json: JSONReader, model: String) throws {
        func unsupported(_ feature: String) -> TenonError { TenonError(cannotConvert: model, feature: feature) }
        func size(_ key: String) throws -> Int { try json.required(key).integer() }
        let type = try json["model_type"]?.string() ?? ""
        guard let family = Architecture.Family(rawValue: type) else {
            throw unsupported("the model type \(type.quoted)")
        }
        if json["quantization_config"] != nil { throw unsupported("weights that are already quantized") }
        if try json["use_sliding_window"]?.bool() == true { throw unsupported("sliding-window attention") }
        if let name = try json["hidden_act"]?.string(), name != "silu" {
            throw unsupported("the activation \(name.quoted)")
        }

        // Version 5 of transformers moved the base and the scaling into one object.
        let rope: JSONReader? = json["rope_parameters"] ?? json["rope_scaling"]
        let width = try size("hidden_size")
        let heads = try size("num_attention_heads")
        tiesEmbeddings = try json["tie_word_embeddings"]?.bool() ?? false
        architecture = Architecture(
            family: family, layers: try size("num_hidden_layers"), width: width,
            feedForwardWidth: try size("intermediate_size"), heads: heads,
            keyValueHeads: try json["num_key_value_heads"]?.integer() ?? heads,
            headSize: try json["head_dim"]?.integer() ?? width / max(heads, 1), vocabularySize: try size("vocab_size"),
            contextLength: try size("max_position_embeddings"),
            epsilon: Float(try json["rms_norm_eps"]?.double() ?? 1e-6),
            rope: Rope(base: Float(try (rope?["rope_theta"] ?? json["rope_theta"])?.double() ?? 10_000)))
        try check(model)
        if try Self.layersWithRope(json, count: architecture.layers)?.elementsEqual(
            (0..<architecture.layers).map(family.hasRope)) == false
        {
            throw unsupported("another choice of layers without rope than its family's")
        }
        guard let rope, let scaling = try (rope["rope_type"] ?? rope["type"])?.string(), scaling != "default" else {
            return
        }
        let factor = try rope["factor"]?.double() ?? 1
        let original = try rope["original_max_position_embeddings"]?.integer() ?? architecture.contextLength
        switch scaling {
        case "linear": architecture.rope.scaling = .linear(factor: Float(factor))
        case "yarn":
            let usual: JSON.Object = ["beta_fast": 32, "beta_slow": 1, "truncate": true]
            for key in usual.keys + ["attention_factor", "mscale", "mscale_all_dim"]
            where rope[key] != nil && rope[key]?.json != usual[key] {
                throw unsupported("YaRN with its own \(key)")
            }
            architecture.rope.scaling = .yarn(factor: Float(factor), originalContext: original)
        case "llama3": ropeDivisors = try divisors(rope, factor: factor, originalContext: original)
        default: throw unsupported("the rope scaling \(scaling.quoted)")
        }
        try check(model)
    }

    /// Which layers have a rope, if the settings say so. Despite its name, `no_rope_layers` has a 1 for each that does.
    private static func layersWithRope(_ json: JSONReader, count: Int) throws -> [Bool]? {
        if let flags = json["no_rope_layers"] {
            return try flags.elements().prefix(count).map { try $0.integer() != 0 }
        }
        return try json["no_rope_layer_interval"].map { try $0.integer() }.map { interval in
            (1...count).map { !$0.isMultiple(of: interval) }
        }
    }

    private func check(_ model: String) throws {
        if let fault = architecture.fault { throw TenonError(invalidModel: model, fault) }
    }

    /// Slows the pairs that turned less than `low` times in the original context, spares those that turned more than
    /// `high` times, and blends in between.
    private func divisors(_ rope: JSONReader, factor: Double, originalContext: Int) throws -> [Float] {
        let low = try rope["low_freq_factor"]?.double() ?? 1
        let high = try rope["high_freq_factor"]?.double() ?? 4
        return architecture.rope.frequencies(headSize: architecture.headSize).map { frequency in
            let turns = Double(originalContext) * frequency / (2 * .pi)
            let spared: Double = turns >= high ? 1 : turns <= low ? 0 : (turns - low) / (high - low)
            return Float(1 / (spared + (1 - spared) / factor))
        }
    }
}
