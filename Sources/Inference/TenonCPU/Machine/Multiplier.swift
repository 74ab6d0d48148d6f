import CTenonKernels

typealias Matrix = tenon_matrix

/// Multiplies a batch of vectors by quantized matrices, on all the threads.
final class Multiplier {
    /// The most vectors at once.
    static let capacity: Int = Int(TENON_BATCH_TOKENS)

    /// Threads take rows in multiples of this, so that no two write to one cache line.
    private static let stripe: Int = 32

    private let kernels: Kernels
    private let pool: ThreadPool
    private let input: Memory<UInt8>
    private let scratch: Rows<UInt8>
    private var vectorCount: Int = 0

    init(kernels: Kernels, pool: ThreadPool, widest: Int) throws {
        self.kernels = kernels
        self.pool = pool
        input = try Memory(count: Self.capacity * kernels.quantized_size(widest))
        scratch = try Rows(pool.count, width: Int(TENON_MULTIPLY_SCRATCH))
    }

    /// Sets the vectors that later products use. `vector` is called once for each, on any thread.
    func load(_ count: Int, width: Int, vector: (Int) -> UnsafeMutablePointer<Float>) {
        vectorCount = count
        let vectorBytes = kernels.quantized_size(width)
        pool.run(count) { [kernels, start = input.start] indices, _ in
            for index in indices { kernels.quantize(vector(index), width, start + index * vectorBytes) }
        }
    }

    /// Computes products, as one loop over the rows of all the matrices.
    func multiply(_ products: (matrix: Matrix, output: Rows<Float>)...) {
        forEachStripe(of: products.reduce(0) { $0 + $1.matrix.rows }) { rows, worker in
            var offset = 0
            for (matrix, output) in products {
                let own: Range<Int> = (rows.lowerBound - offset..<rows.upperBound - offset).clamped(to: 0..<matrix.rows)
                multiply(matrix, rows: own, into: output[0], stride: output.width, worker: worker)
                offset += matrix.rows
            }
        }
    }

    /// Computes `silu(gate × input) * (up × input)` into `gates`, each stretch while it is still in the cache.
    func multiply(gate: Matrix, up: Matrix, into gates: Rows<Float>, using values: Rows<Float>) {
        forEachStripe(of: gate.rows) { rows, worker in
            multiply(gate, rows: rows, into: gates[0], stride: gates.width, worker: worker)
            multiply(up, rows: rows, into: values[0], stride: values.width, worker: worker)
            for index in 0..<vectorCount {
                kernels.gate(gates[index] + rows.lowerBound, values[index] + rows.lowerBound, rows.count)
            }
        }
    }

    /// The product for each vector, from all rows or only from those in `selection`.
    func products(of matrix: Matrix, selection: [Int32]? = nil) -> [[Float]] {
        let count = selection?.count ?? matrix.rows
        var all = [Float](repeating: 0, count: count * vectorCount)
        all.withUnsafeMutableBufferPointer { buffer in
            guard let output = buffer.baseAddress else { return }
            (selection ?? []).withUnsafeBufferPointer { chosen in
                let chosen: UnsafePointer<Int32>? = selection == nil ? nil : chosen.baseAddress
                forEachStripe(of: count) { rows, worker in
                    multiply(matrix, rows: rows, selection: chosen, into: output, stride: count, worker: worker)
                }
            }
        }
        return vectorCount == 1 ? [all] : (0..<vectorCount).map { Array(all[$0 * count..<($0 + 1) * count]) }
    }

    private func forEachStripe(of rows: Int, _ body: ThreadPool.Body) {
        pool.run((rows + Self.stripe - 1) / Self.stripe) { stripes, worker in
            body(stripes.lowerBound * Self.stripe..<min(stripes.upperBound * Self.stripe, rows), worker)
        }
    }

    private func multiply(
        _ matrix: Matrix, rows: Range<Int>, selection: UnsafePointer<Int32>? = nil,
        into output: UnsafeMutablePointer<Float>, stride: Int, worker: Int
    ) {
        guard !rows.isEmpty, vectorCount > 0 else { return }
        let product = tenon_product(
            matrix: matrix, first_row: rows.lowerBound, row_count: rows.count, selection: selection, input: input.start,
            token_count: vectorCount, output: output, output_stride: stride)
        kernels.multiply(product, scratch[worker])
    }
}
