import CTenonKernels
import TenonEngine

/// The forward pass of the Llama and Qwen families.
///
/// A token's numbers do not depend on what shares its batch, on where the batch began or on the number of threads.
final class Transformer {
    let weights: Weights
    let kernels: Kernels
    private let multiplier: Multiplier
    private let attention: Attention
    /// The residual stream.
    private let hidden: Rows<Float>
    /// What the last step has to add to the stream. Once that is done, it holds the next step's input.
    private let update: Rows<Float>
    private let gates: Rows<Float>
    private let gatedValues: Rows<Float>

    init(weights: Weights, kernels: Kernels, threads: Int) throws {
        self.weights = weights
        self.kernels = kernels
        let pool = ThreadPool(count: threads)
        attention = try Attention(weights: weights, kernels: kernels, pool: pool)
        hidden = try Rows(Multiplier.capacity, width: weights.architecture.width)
        update = try Rows(Multiplier.capacity, width: hidden.width)
        gates = try Rows(Multiplier.capacity, width: weights.architecture.feedForwardWidth)
        gatedValues = try Rows(Multiplier.capacity, width: gates.width)
        multiplier = try Multiplier(
            kernels: kernels, pool: pool, widest: max(hidden.width, gates.width, attention.queries.width))
    }

    /// Runs one batch, and returns the final state of each token that needs an output, in order.
    func forward(_ segments: [Segment], isCancelled: () -> Bool) throws -> [[Float]] {
        var count = 0
        for token in segments.flatMap(\.tokens) {
            kernels.read_row(weights.embeddings, Int(token), update[count])
            hidden[count].update(repeating: 0, count: hidden.width)
            count += 1
        }
        try attention.prepare(segments)
        for (index, layer) in weights.layers.enumerated() {
            if isCancelled() { throw CancellationError() }
            multiplier.load(count, width: hidden.width) { advance(row: $0, norm: layer.attentionNorm) }
            multiplier.multiply(
                (layer.query.matrix, attention.queries), (layer.key.matrix, attention.keys),
                (layer.value.matrix, attention.values))
            attention.store(segments, weights: layer, layer: index)

            // Later tokens need only the last layer's keys and values, so the rest of it is for the outputs alone.
            let isLast = index == weights.layers.count - 1
            attention.attend(segments, rows: { isLast ? $0.outputRows : $0.rows }, layer: index)
            if isLast { count = keepOnly(segments.flatMap(\.outputRows)) }
            multiplier.load(count, width: attention.queries.width) { attention.queries[$0] }
            multiplier.multiply((layer.attentionOutput, update))

            multiplier.load(count, width: hidden.width) { advance(row: $0, norm: layer.feedForwardNorm) }
            multiplier.multiply(gate: layer.gate, up: layer.up, into: gates, using: gatedValues)
            multiplier.load(count, width: gates.width) { gates[$0] }
            multiplier.multiply((layer.down, update))
        }
        return (0..<count).map {
            Array(UnsafeBufferPointer(start: advance(row: $0, norm: weights.outputNorm), count: hidden.width))
        }
    }

    /// Scores the `candidates`, or the whole vocabulary, after each of some final states.
    func scores(after states: [[Float]], candidates: [Token]?, by sketch: OutputSketch? = nil) -> [[Float]] {
        stride(from: 0, to: states.count, by: Multiplier.capacity).flatMap { first in
            multiplier.load(min(Multiplier.capacity, states.count - first), width: update.width) { row in
                update[row].update(from: states[first + row], count: update.width)
                return update[row]
            }
            return multiplier.products(of: sketch?.matrix ?? weights.output, selection: candidates)
        }
    }

    /// Adds the pending update to a token's stream, and returns the stream normalized.
    private func advance(row: Int, norm: Weights.Vector) -> UnsafeMutablePointer<Float> {
        kernels.add(hidden[row], update[row], hidden.width)
        kernels.normalize(hidden[row], norm, hidden.width, weights.architecture.epsilon, update[row])
        return update[row]
    }

    /// Moves some rows, in rising order, to the front of the batch.
    private func keepOnly(_ rows: [Int]) -> Int {
        for (destination, source) in rows.enumerated() where source != destination {
            hidden.copy(row: source, to: destination)
            attention.queries.copy(row: source, to: destination)
        }
        return rows.count
    }
}
