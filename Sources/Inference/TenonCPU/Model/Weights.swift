import CTenonKernels
import TenonEngine
import TenonGGUF

/// A model's tensors, checked against its architecture. They point into the mapped file, which this keeps open.
struct Weights {
    typealias Vector = UnsafePointer<Float>

    /// How a layer makes its queries, its keys or its values.
    struct Projection {
        let matrix: Matrix
        let bias: Vector?
        /// Applied to each head.
        let norm: Vector?
    }

    struct Layer {
        let attentionNorm: Vector
        let query: Projection
        let key: Projection
        let value: Projection
        let attentionOutput: Matrix
        let feedForwardNorm: Vector
        let gate: Matrix
        let up: Matrix
        let down: Matrix
    }

    private static let matrixTypes: Set<TensorType> = [.q4Type0, .q5Type0, .q8Type0, .q4K, .q5K, .q6K]

    let architecture: Architecture
    let embeddings: Matrix
    let layers: [Layer]
    let outputNorm: Vector
    let output: Matrix
    /// The angle by which each pair of a head turns from one position to the next.
    let ropeFrequencies: [Double]
    private let file: GGUFFile

    init(_ file: GGUFFile) throws {
        let architecture = try Architecture(file)
        try Self.check(file, against: architecture)
        func optionalVector(_ name: String) -> Vector? {
            file.tensors[name]?.bytes.baseAddress?.assumingMemoryBound(to: Float.self)
        }
        func vector(_ name: String) throws -> Vector {
            guard let vector = optionalVector("\(name).weight") else { throw file.invalid("\(name) is missing") }
            return vector
        }
        func matrix(_ name: String) throws -> Matrix {
            guard let tensor = file.tensors["\(name).weight"], let start = tensor.bytes.baseAddress else {
                throw file.invalid("\(name) is missing")
            }
            return Matrix(
                bytes: start.assumingMemoryBound(to: UInt8.self), type: tensor.type.rawValue, rows: tensor.shape[1],
                columns: tensor.shape[0], row_bytes: tensor.bytes.count / tensor.shape[1])
        }
        func projection(_ name: String) throws -> Projection {
            Projection(
                matrix: try matrix(name), bias: optionalVector("\(name).bias"),
                norm: optionalVector("\(name)_norm.weight"))
        }

        self.file = file
        self.architecture = architecture
        embeddings = try matrix("token_embd")
        layers = try (0..<architecture.layers).map { "blk.\($0)" }.map { block in
            try Layer(
                attentionNorm: vector("\(block).attn_norm"), query: projection("\(block).attn_q"),
                key: projection("\(block).attn_k"), value: projection("\(block).attn_v"),
                attentionOutput: matrix("\(block).attn_output"), feedForwardNorm: vector("\(block).ffn_norm"),
                gate: matrix("\(block).ffn_gate"), up: matrix("\(block).ffn_up"), down: matrix("\(block).ffn_down"))
        }
        outputNorm = try vector("output_norm")
        output = file.tensors["output.weight"] == nil ? embeddings : try matrix("output")
        let divisors: Vector? = optionalVector(Rope.divisorsTensor)
        ropeFrequencies = architecture.rope.frequencies(headSize: architecture.headSize).enumerated()
            .map { $1 / Double(divisors?[$0] ?? 1) }
    }

    /// The kernels trust every size, so this is what stands between them and a hostile file.
    private static func check(_ file: GGUFFile, against architecture: Architecture) throws {
        guard architecture.headSize.isMultiple(of: 16) else {
            throw file.unsupported("heads of size \(architecture.headSize)")
        }
        let slots = architecture.slots
        if let extra = Set(file.tensors.keys).subtracting(slots.map(\.name)).min() {
            throw file.unsupported("the tensor \(extra.quoted)")
        }
        for slot in slots {
            guard let tensor = file.tensors[slot.name] else {
                if slot.isRequired { throw file.invalid("the tensor '\(slot.name)' is missing") }
                continue
            }
            guard tensor.shape == slot.shape else {
                throw file.invalid("the tensor '\(slot.name)' has the shape \(tensor.shape) instead of \(slot.shape)")
            }
            guard slot.shape.count == 1 ? tensor.type == .f32 : matrixTypes.contains(tensor.type) else {
                throw file.unsupported("weights of the type \(tensor.type)")
            }
        }
    }
}
