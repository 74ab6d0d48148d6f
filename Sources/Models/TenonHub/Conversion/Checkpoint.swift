import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

/// A model as the `transformers` library saves it, ready to be written as GGUF.
struct Checkpoint: Sendable {
    /// What each part of a GGUF tensor's name is called in a checkpoint.
    private static let spellings: [Substring: Substring] = [
        "token_embd": "model.embed_tokens", "output_norm": "model.norm", "output": "lm_head", "blk": "model.layers",
        "attn_norm": "input_layernorm", "attn_q": "self_attn.q_proj", "attn_k": "self_attn.k_proj",
        "attn_v": "self_attn.v_proj", "attn_output": "self_attn.o_proj", "attn_q_norm": "self_attn.q_norm",
        "attn_k_norm": "self_attn.k_norm", "ffn_norm": "post_attention_layernorm", "ffn_gate": "mlp.gate_proj",
        "ffn_up": "mlp.up_proj", "ffn_down": "mlp.down_proj",
    ]

    private let name: String
    private let configuration: ModelConfiguration
    private var metadata: [String: GGUFValue]
    private var tensors: [String: StoredTensor] = [:]

    /// Returns `nil` if the source has no `config.json`. The weights are fetched last, once all else is known to fit.
    init?(from source: any ModelSource) async throws {
        func text(_ path: String) async throws -> TextFile? { try await source.file(path).map { try TextFile($0) } }
        func json(_ path: String) async throws -> JSONReader? {
            try await text(path).map { JSONReader(try $0.json(), source: "\(path) of \(source.name)") }
        }
        guard let settings = try await json("config.json") else { return nil }
        name = source.name
        configuration = try ModelConfiguration(settings, model: name)
        guard let definition = try await json("tokenizer.json") else {
            throw TenonError(.modelNotFound, "\(name) has no tokenizer.json.")
        }
        let tokenizer = TokenizerDefinition(
            model: name, definition: definition, settings: try await json("tokenizer_config.json"),
            modelSettings: settings, template: try await text("chat_template.jinja")?.text,
            toolTemplate: try await text("additional_chat_templates/tool_use.jinja")?.text,
            generationSettings: try await json("generation_config.json"))
        metadata = try tokenizer.metadata(vocabularySize: configuration.architecture.vocabularySize)
        metadata.merge(configuration.architecture.metadata) { $1 }
        metadata["general.name"] = .string(name.plainFileName)
        if let card = try? await text("README.md"), case let languages = ModelCard(card.text).languages,
            !languages.isEmpty
        {
            metadata["general.languages"] = .strings(ByteStrings(languages.map(\.utf8)))
        }
        let shards: [JSON]? = try await json("model.safetensors.index.json")?.required("weight_map").object().values
        for path in Set(shards?.compactMap(\.string) ?? ["model.safetensors"]).sorted() {
            tensors.merge(try StoredTensor.all(in: await source.requiredFile(path))) { first, _ in first }
        }
    }

    /// Writes the model a few rows at a time, calling `progress` with the bytes written and their total.
    func write(to url: URL, quantization: Quantization, progress: @escaping (Int, Int) throws -> Void) throws {
        var writer = GGUFWriter(metadata: metadata)
        writer.metadata["general.file_type"] = .integer(quantization.fileType)
        writer.metadata["general.quantization_version"] = .integer(2)
        var written = 0
        var total = 0
        let matches = try matchTensors()
        let outputName =
            matches.contains { $0.slot.name == "output.weight" } ? "output.weight" : "token_embd.weight"
        for (slot, tensor) in matches {
            // Errors in the output weights reach the logits undamped, so those keep eight bits.
            let format: Quantization? = slot.shape.count == 1 ? nil : slot.name == outputName ? .q8Type0 : quantization
            try writer.addTensor(slot.name, type: format?.tensorType ?? .f32, shape: slot.shape) { write in
                try forEachPiece(of: tensor, in: slot) { values in
                    guard let bytes = format.map({ $0.encode(values) }) ?? values.finiteBytes else {
                        throw TenonError(
                            invalidModel: name, "\(slot.name) holds a value that is huge or not a finite number")
                    }
                    try write(bytes)
                    written += bytes.count
                    try progress(written, total)
                }
            }
        }
        if let divisors = configuration.ropeDivisors { try writer.addTensor(Rope.divisorsTensor, values: divisors) }
        total = writer.tensorBytes
        try url.requireSpace(for: total)
        try writer.write(to: url)
    }

    /// Pairs each slot with its tensor. One that is left over would change the model's output, so it is an error.
    private func matchTensors() throws -> [(slot: Architecture.Slot, tensor: StoredTensor)] {
        var unused: [String: StoredTensor] = tensors.filter { !$0.key.hasSuffix(".inv_freq") }
        if configuration.tiesEmbeddings { unused["lm_head.weight"] = nil }
        var matches: [(slot: Architecture.Slot, tensor: StoredTensor)] = []
        for slot in configuration.architecture.slots {
            let key = slot.name.split(separator: ".").map { Self.spellings[$0] ?? $0 }.joined(separator: ".")
            guard let tensor = unused.removeValue(forKey: key) else {
                if slot.isRequired { throw TenonError(invalidModel: name, "the tensor '\(key)' is missing") }
                continue
            }
            guard tensor.shape == slot.shape else {
                throw TenonError(invalidModel: name, "the shape of the tensor '\(key)' does not match config.json")
            }
            matches.append((slot, tensor))
        }
        if let extra = unused.keys.min() {
            throw TenonError(cannotConvert: name, feature: "the tensor \(extra.quoted)")
        }
        return matches
    }

    /// Goes through a tensor one head's worth of rows at a time.
    private func forEachPiece(of tensor: StoredTensor, in slot: Architecture.Slot, _ body: ([Float]) throws -> Void)
        throws
    {
        let architecture = configuration.architecture
        let count = slot.shape.reduce(1, *)
        let rowSize = slot.shape.dropLast().first ?? 1
        // A checkpoint pairs each row with the one half a head later, which not every GGUF family does.
        let interleaves =
            architecture.family.ropeLayout == .neighbours
            && [".attn_q.", ".attn_k."].contains { slot.name.contains($0) }
        for start in stride(from: 0, to: count, by: architecture.headSize * rowSize) {
            let values = try tensor.values(start..<min(count, start + architecture.headSize * rowSize))
            guard interleaves else {
                try body(values)
                continue
            }
            for row in 0..<architecture.headSize {
                let source = row / 2 + row % 2 * architecture.headSize / 2
                try body(Array(values[source * rowSize..<(source + 1) * rowSize]))
            }
        }
    }
}

extension [Float] {
    fileprivate var finiteBytes: [UInt8]? { allSatisfy(\.isFinite) ? withUnsafeBytes([UInt8].init) : nil }
}
