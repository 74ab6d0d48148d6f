import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonJSON
import TenonSupport

/// A model as the `transformers` library saves it, ready to be written as GGUF.
struct Checkpoint: Sendable {
    private let name: String
    private var blueprint: Blueprint
    private var tensors: [String: StoredTensor] = [:]
    private var shards: [Shard] = []

    /// Returns `nil` if the source has no `config.json`. Of the weights, this reads only the headers.
    init?(from source: any ModelSource) async throws {
        guard let settings = try await source.json("config.json") else { return nil }
        name = source.name
        let isEncoder = settings["model_type"]?.json.string == EncoderArchitecture.name
        blueprint = try await isEncoder ? .encoder(settings, from: source) : .decoder(settings, from: source)
        blueprint.metadata["general.name"] = .string(name.plainFileName)
        if !isEncoder, let generation = try await source.json(RecommendedSampling.fileName) {
            blueprint.metadata.merge(RecommendedSampling(settings: generation.json)?.metadata ?? [:]) { $1 }
        }
        if let card = try? await source.text("README.md"), case let languages = ModelCard(card.text).languages,
            !languages.isEmpty
        {
            blueprint.metadata["general.languages"] = .strings(ByteStrings(languages.map(\.utf8)))
        }
        let paths: [JSON]? = try await source.json("model.safetensors.index.json")?.required("weight_map").object()
            .values
        for path in Set(paths?.compactMap(\.string) ?? ["model.safetensors"]).sorted() {
            let shard = try await source.required(path, from: source.shard)
            tensors.merge(try await StoredTensor.all(in: shard, at: shards.count)) { first, _ in first }
            shards.append(shard)
        }
    }

    /// Writes the model as its weights are read.
    func write(to url: URL, quantization: Quantization, progress: @escaping PullProgress.Handler) async throws {
        var writer = GGUFWriter(metadata: blueprint.metadata)
        writer.metadata["general.file_type"] = .integer(quantization.fileType)
        writer.metadata["general.quantization_version"] = .integer(2)

        let matches = try matchTensors()
        let outputName =
            matches.contains { $0.slot.name == "output.weight" } ? "output.weight" : "token_embd.weight"
        // Errors in the output weights reach the logits undamped, so those keep eight bits.
        let formats: [Quantization?] = matches.map { slot, _ in
            !slot.isQuantized ? nil : slot.name == outputName ? .q8Type0 : quantization
        }
        for ((slot, _), format) in zip(matches, formats) {
            try writer.addTensor(slot.name, type: format?.tensorType ?? .f32, shape: slot.shape) { _ in }
        }
        if let divisors = blueprint.ropeDivisors { try writer.addTensor(Rope.divisorsTensor, values: divisors) }

        let (header, offsets, size) = writer.layout
        var fixed = [0: header]
        if let divisors = blueprint.ropeDivisors { fixed[offsets[matches.count]] = divisors.finiteBytes }
        var work: [(shard: Shard, pieces: [Draft.Piece])] = shards.map { ($0, []) }
        for (index, (slot, tensor)) in matches.enumerated() {
            work[tensor.shard].pieces += pieces(of: tensor, in: slot, as: formats[index], at: offsets[index])
        }
        try await Draft(at: url, progress: progress).fill(size: size, fixed: fixed, from: work)
    }

    /// Pairs each slot with its tensor. One that is left over would change the model's output, so it is an error.
    private func matchTensors() throws -> [(slot: TensorSlot, tensor: StoredTensor)] {
        var unused = tensors.filter { !blueprint.spareTensors.contains(where: $0.key.hasSuffix) }
        var matches: [(slot: TensorSlot, tensor: StoredTensor)] = []
        for slot in blueprint.slots {
            let key = slot.name.split(separator: ".").map { blueprint.spellings[$0] ?? $0 }.joined(separator: ".")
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

    /// Cuts a tensor into pieces of one head's worth of rows.
    private func pieces(of tensor: StoredTensor, in slot: TensorSlot, as format: Quantization?, at offset: Int)
        -> [Draft.Piece]
    {
        let headSize = blueprint.headSize
        let count = slot.shape.reduce(1, *)
        let rowSize = slot.shape.dropLast().first ?? 1
        let rowBytes = (format?.tensorType ?? .f32).byteCount(shape: [rowSize]) ?? 0
        let interleaves = blueprint.interleavedTensors.contains { slot.name.contains($0) }

        return stride(from: 0, to: count, by: headSize * rowSize).map { start in
            Draft.Piece(
                source: tensor.place(of: start..<min(count, start + headSize * rowSize)),
                destination: offset + start / rowSize * rowBytes
            ) { [name] source in
                let values = tensor.values(in: source)
                guard let bytes = format.map({ $0.encode(values) }) ?? values.finiteBytes else {
                    throw TenonError(
                        invalidModel: name, "\(slot.name) holds a value that is huge or not a finite number")
                }
                guard interleaves else { return bytes }
                return (0..<headSize).flatMap { row in
                    bytes[((row / 2 + row % 2 * headSize / 2) * rowBytes)...].prefix(rowBytes)
                }
            }
        }
    }
}

extension ModelSource {
    func text(_ path: String) async throws -> TextFile? { try await file(path).map { try TextFile($0) } }

    func json(_ path: String) async throws -> JSONReader? {
        try await text(path).map { JSONReader(try $0.json(), source: "\(path) of \(name)") }
    }
}

extension [Float] {
    fileprivate var finiteBytes: [UInt8]? { allSatisfy(\.isFinite) ? withUnsafeBytes([UInt8].init) : nil }
}
