import CTenonKernels
import TenonEngine
import TenonGGUF

/// The forward pass of BERT. A text's numbers do not depend on what shares its batch or on the number of threads.
final class Encoder {
    private static let pageCount: Int = (Multiplier.capacity + PageLayout.tokens - 1) / PageLayout.tokens

    let weights: EncoderWeights
    private let kernels: Kernels
    private let pool: ThreadPool
    private let multiplier: Multiplier
    private let hidden: Rows<Float>
    /// What the last step has to add to `hidden`.
    private let update: Rows<Float>
    private let queries: Rows<Float>
    private let keys: Rows<Float>
    private let values: Rows<Float>
    private let inner: Rows<Float>
    /// Nothing outlives a layer, so each thread has the state of one head, and the pages that it lies in.
    private let state: Rows<UInt16>
    private let pages: Rows<UnsafeMutablePointer<UInt16>>
    private let scores: Rows<Float>

    init(weights: EncoderWeights, kernels: Kernels, threads: Int) throws {
        func batch(width: Int = weights.sizes.width) throws -> Rows<Float> {
            try Rows(Multiplier.capacity, width: width)
        }
        self.weights = weights
        self.kernels = kernels
        pool = ThreadPool(count: threads)
        (hidden, update, queries, keys, values) = try (batch(), batch(), batch(), batch(), batch())
        inner = try batch(width: weights.sizes.feedForwardWidth)
        multiplier = try Multiplier(kernels: kernels, pool: pool, widest: max(hidden.width, inner.width))
        state = try Rows(threads * Self.pageCount, width: PageLayout(weights.sizes).headStride)
        pages = try Rows(threads, width: Self.pageCount)
        scores = try Rows(threads, width: Self.pageCount * PageLayout.tokens * Int(TENON_ATTENTION_SCRATCH))
        for page in 0..<threads * Self.pageCount { pages[0][page] = state[page] }
    }

    /// Runs texts that fit one batch together, and returns for each the sum of its tokens' final states.
    func forward(_ texts: [[Token]]) -> [[Float]] {
        let width = hidden.width
        var spans: [Range<Int>] = []
        var count = 0
        for text in texts {
            spans.append(count..<count + text.count)
            for (position, token) in text.enumerated() {
                kernels.read_row(weights.tokens, Int(token), update[count])
                hidden[count].update(from: weights.positions + position * width, count: width)
                count += 1
            }
        }
        var (bias, norm) = (weights.firstType, weights.inputNorm)
        for layer in weights.layers {
            multiplier.load(count, width: width) { advance(row: $0, bias: bias, norm: norm) }
            multiplier.multiply((layer.query.matrix, queries), (layer.key.matrix, keys), (layer.value.matrix, values))
            attend(spans, layer: layer)
            multiplier.load(count, width: width) { queries[$0] }
            multiplier.multiply((layer.attentionOutput.matrix, update))

            multiplier.load(count, width: width) {
                advance(row: $0, bias: layer.attentionOutput.bias, norm: layer.attentionNorm)
            }
            multiplier.multiply((layer.up.matrix, inner))
            multiplier.load(count, width: inner.width) { row in
                kernels.add(inner[row], layer.up.bias, inner.width)
                kernels.gelu(inner[row], inner.width)
                return inner[row]
            }
            multiplier.multiply((layer.down.matrix, update))
            (bias, norm) = (layer.down.bias, layer.outputNorm)
        }
        return spans.map { rows in
            var sum = [Float](repeating: 0, count: width)
            for row in rows { kernels.add(&sum, advance(row: row, bias: bias, norm: norm), width) }
            return sum
        }
    }

    /// Adds the pending update to a token's state, and normalizes that.
    private func advance(row: Int, bias: Tensors.Vector, norm: EncoderWeights.Norm) -> UnsafeMutablePointer<Float> {
        let (state, width) = (hidden[row], hidden.width)
        kernels.add(state, update[row], width)
        kernels.add(state, bias, width)
        kernels.center(state, width)
        kernels.normalize(state, norm.weight, width, weights.sizes.epsilon, state)
        kernels.add(state, norm.bias, width)
        return state
    }

    /// Replaces the queries with what they attend to, which is all of their own text.
    private func attend(_ spans: [Range<Int>], layer: EncoderWeights.Layer) {
        let size = weights.sizes.headSize
        pool.run(weights.sizes.heads * spans.count) { items, worker in
            let head = tenon_head(pages: pages[worker], offset: 0, size: size)
            for item in items {
                let (rows, column) = (spans[item % spans.count], item / spans.count * size)
                for row in rows {
                    kernels.add(queries[row] + column, layer.query.bias + column, size)
                    kernels.add(keys[row] + column, layer.key.bias + column, size)
                    kernels.add(values[row] + column, layer.value.bias + column, size)
                    kernels.store(head, row - rows.lowerBound, keys[row] + column, values[row] + column)
                }
                let task = tenon_attention(
                    head: head, queries: queries[rows.lowerBound] + column, query_count: 1, token_stride: queries.width,
                    first_position: 0, token_count: rows.count, is_bidirectional: true)
                kernels.attend(task, scores[worker])
            }
        }
    }
}
