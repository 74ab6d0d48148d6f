package import Foundation
package import TenonEngine
package import TenonGGUF
import TenonSupport

/// A tiny model with seeded random weights, which both engines load. It speaks nonsense, quickly and repeatably.
///
/// Its tokens are the 256 bytes, then ``mergeCount`` pairs of bytes, then the markers.
package struct RandomModel: Sendable {
    package var architecture: Architecture
    package var matrixType: TensorType
    package var preTokenizer: PreTokenizer
    package var mergeCount: Int = 200
    /// The first begins a sequence, and the last ends one.
    package var controlTokens: [String] = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    package var userDefinedTokens: [String] = ["<tool_call>", "</tool_call>"]
    package var chatTemplate: String?
    package var seed: UInt64 = 1

    /// Widths are odd multiples of the block size, so that the kernels' last groups are partial.
    package init(_ family: Architecture.Family = .llama, type: TensorType = .q8Type0) {
        let unit = type.block?.values == 256 ? 256 : 64
        architecture = Architecture(
            family: family, layers: family == .smollm3 ? 4 : 2, width: 256, feedForwardWidth: 512 + unit, heads: 4,
            keyValueHeads: 2,
            headSize: family == .qwen3 ? 128 : 64, vocabularySize: 0, contextLength: 4096, epsilon: 1e-5,
            rope: Rope(base: 10_000))
        matrixType = type
        preTokenizer = family.ropeLayout == .neighbours ? .llama3 : .qwen2
    }

    /// Writes the model, after `edit` has had its way with the metadata and with each tensor's shape.
    @discardableResult
    package func write(
        to url: URL,
        edit: (_ metadata: inout [String: GGUFValue], _ shapes: inout [String: [Int]]) -> Void = { _, _ in }
    ) throws -> GGUFFile {
        var generator = SeededGenerator(seed: seed)
        var architecture = architecture
        architecture.vocabularySize = 256 + mergeCount + controlTokens.count + userDefinedTokens.count
        var metadata = architecture.metadata.merging(vocabulary(using: &generator)) { $1 }
        let slots = architecture.slots.filter {
            $0.isRequired || architecture.family == .qwen2 && $0.name.hasSuffix(".bias")
        }
        var shapes = Dictionary(uniqueKeysWithValues: slots.map { ($0.name, $0.shape) })
        edit(&metadata, &shapes)
        var writer = GGUFWriter(metadata: metadata)
        for (name, shape) in shapes.sorted(by: { $0.key < $1.key }) {
            let type: TensorType = shape.count == 1 ? .f32 : matrixType
            let bytes = Self.content(of: name, type: type, shape: shape, using: &generator)
            try writer.addTensor(name, type: type, shape: shape) { try $0(bytes) }
        }
        try writer.write(to: url)
        return try GGUFFile(url)
    }

    private func vocabulary(using generator: inout SeededGenerator) -> [String: GGUFValue] {
        let bytes = ByteAlphabet.spellings
        let pairs: [([UInt8], [UInt8])] = (0..<1 << 16).shuffled(using: &generator).prefix(mergeCount).map {
            (bytes[$0 / 256], bytes[$0 % 256])
        }
        let normal = bytes + pairs.map(+)
        let kinds = normal.map { _ in 1 } + controlTokens.map { _ in 3 } + userDefinedTokens.map { _ in 4 }
        var metadata: [String: GGUFValue] = [
            "tokenizer.ggml.model": .string("gpt2"), "tokenizer.ggml.pre": .string(preTokenizer.rawValue),
            "tokenizer.ggml.tokens": .strings(
                ByteStrings(normal + (controlTokens + userDefinedTokens).map { Array($0.utf8) })),
            "tokenizer.ggml.token_type": .integers(kinds),
            "tokenizer.ggml.merges": .strings(ByteStrings(pairs.map { $0 + [0x20] + $1 })),
            "tokenizer.ggml.bos_token_id": .integer(normal.count),
            "tokenizer.ggml.eos_token_id": .integer(normal.count + controlTokens.count - 1),
        ]
        metadata["tokenizer.chat_template"] = chatTemplate.map(GGUFValue.string)
        return metadata
    }

    /// Any bytes make a quantized block, once its scales are set so that a product is about as large as its input.
    private static func content(of name: String, type: TensorType, shape: [Int], using generator: inout SeededGenerator)
        -> [UInt8]
    {
        let size = type.byteCount(shape: shape) ?? 0
        let spread = 1 / Float(shape[0]).squareRoot()
        guard type.block?.values != 1 else {
            let range: ClosedRange<Float> =
                name.hasSuffix(".bias")
                ? -0.5...0.5 : name.hasSuffix(".ssm_a") ? -1...0 : shape.count == 1 ? 0.5...1.5 : -spread...spread
            let values = (0..<shape.reduce(1, *)).map { _ in Float.random(in: range, using: &generator) }
            let halves = values.map { type == .f16 ? Float16($0).bitPattern : UInt16($0.bitPattern >> 16) }
            return type == .f32 ? values.withUnsafeBytes(Array.init) : halves.withUnsafeBytes(Array.init)
        }
        let scales: [(offset: Int, divisor: Float)] =
            switch type {
            case .q4Type0: [(0, 5)]
            case .q5Type0: [(0, 9)]
            case .q8Type0: [(0, 74)]
            case .q4Type1: [(0, 5), (2, -5 / 7.5)]
            case .q5Type1: [(0, 9), (2, -9 / 15.5)]
            case .iq4NL: [(0, 70)]
            case .iq4XS: [(0, 1300)]
            case .q2K: [(80, 14), (82, 14 / 1.5)]
            case .q3K: [(108, 44)]
            case .q4K: [(0, 256), (2, 256 / 7.5)]
            case .q5K: [(0, 512), (2, 512 / 15.5)]
            case .q6K: [(208, 1400)]
            default: []
            }
        var bytes: [UInt8] = (0...size / 8).map { _ in generator.next() }.withUnsafeBytes {
            Array(UnsafeRawBufferPointer(rebasing: $0[..<size]))
        }
        for start in stride(from: 0, to: size, by: type.block?.bytes ?? size) {
            let scale = spread * .random(in: -1.4...1.4, using: &generator)
            for (offset, divisor) in scales {
                let bits = Float16(scale / divisor).bitPattern
                (bytes[start + offset], bytes[start + offset + 1]) = (UInt8(bits & 0xFF), UInt8(bits >> 8))
            }
        }
        return bytes
    }
}
