import CTenonKernels
import Dispatch
import FoundationEssentials
import Synchronization
import TenonEngine
import TenonGGUF

/// A four-bit copy of an eight-bit output matrix. Half the bytes find the few rows that are worth scoring exactly.
struct OutputSketch {
    /// How far behind the best a rough score may be, and still be scored exactly.
    private static let margin: Float = 4
    /// Into how many parts the work of making one is cut.
    private static let partCount: Int = 64

    let matrix: Matrix
    private let file: MappedFile

    /// Takes the bytes that ``make(of:kernels:)`` gave, in the file that holds them.
    init?(of output: Matrix, bytes: UnsafeRawBufferPointer, in file: MappedFile) {
        guard bytes.count == TensorType.q4Type0.byteCount(shape: [output.columns, output.rows]),
            let start = bytes.baseAddress
        else { return nil }
        self.file = file
        matrix = Matrix(
            bytes: start.assumingMemoryBound(to: UInt8.self), type: TensorType.q4Type0.rawValue, rows: output.rows,
            columns: output.columns, row_bytes: bytes.count / output.rows)
    }

    /// The allowed tokens that may be the likeliest, going by their rough scores.
    ///
    /// The margin counts from the leader's exact score, since a rare token's rough one can be far too high.
    static func contenders(in scores: [Float], allowed: [UInt64], exactScore: (Token) -> Float) -> [Token] {
        var leader: (token: Int, score: Float)?
        for token in scores.indices where scores[token] > leader?.score ?? -.infinity && allowed.hasBit(token) {
            leader = (token, scores[token])
        }
        guard let leader else { return [] }
        let floor = min(leader.score, exactScore(Token(leader.token)) - margin)
        return scores.indices.filter { scores[$0] >= floor && allowed.hasBit($0) }.map(Token.init)
    }

    /// Fails if the matrix has a value that is not finite.
    static func make(of output: Matrix, kernels: Kernels) -> Data? {
        let parts = Mutex([Data?](repeating: nil, count: partCount))
        // The matrix is only read.
        nonisolated(unsafe) let output = output
        DispatchQueue.concurrentPerform(iterations: partCount) { part in
            var data = Data()
            var values = [Float](repeating: 0, count: output.columns)
            for row in (part * output.rows / partCount)..<((part + 1) * output.rows / partCount) {
                kernels.read_row(output, row, &values)
                guard let bytes = Quantization.q4Type0.encode(values) else { return }
                data.append(contentsOf: bytes)
            }
            parts.withLock { $0[part] = data }
        }
        return parts.withLock { $0.contains(nil) ? nil : $0.compactMap(\.self).reduce(into: Data(), +=) }
    }
}
