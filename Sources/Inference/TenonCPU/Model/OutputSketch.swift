import CTenonKernels
import FoundationEssentials
import TenonEngine
import TenonGGUF
import TenonSupport

/// A four-bit copy of an eight-bit output matrix. Half the bytes find the few rows that are worth scoring exactly.
struct OutputSketch {
    private static let tensorName: String = "output.weight"
    /// How far behind the best a rough score may be. Four bits move a score by a tenth of this.
    private static let margin: Float = 2.5

    let matrix: Matrix
    private let file: GGUFFile

    /// Opens the copy, after making it if it is missing or damaged.
    init(of output: Matrix, at url: URL, kernels: Kernels) throws {
        func open() throws -> (GGUFFile, Matrix) {
            let file = try GGUFFile(url)
            guard let tensor = file.tensors[Self.tensorName], tensor.type == .q4Type0,
                tensor.shape == [output.columns, output.rows], let matrix = Matrix(tensor)
            else { throw file.invalid("it is no sketch of this model") }
            return (file, matrix)
        }
        if (try? open()) == nil { try Self.write(output, to: url, kernels: kernels) }
        (file, matrix) = try open()
    }

    /// The allowed tokens that may be the likeliest, going by their rough scores.
    static func contenders(in scores: [Float], allowed: [UInt64]) -> [Token] {
        var floor = -Float.infinity
        var tokens: [Token] = []
        for token in scores.indices where scores[token] >= floor && allowed.hasBit(token) {
            floor = max(floor, scores[token] - margin)
            tokens.append(Token(token))
        }
        return tokens.filter { scores[Int($0)] >= floor }
    }

    private static func write(_ output: Matrix, to url: URL, kernels: Kernels) throws {
        var writer = GGUFWriter()
        try writer.addTensor(tensorName, type: .q4Type0, shape: [output.columns, output.rows]) { write in
            var values = [Float](repeating: 0, count: output.columns)
            for row in 0..<output.rows {
                kernels.read_row(output, row, &values)
                guard let bytes = Quantization.q4Type0.encode(values) else {
                    throw TenonError(.invalidModel, "The output matrix has a value that is not finite.")
                }
                try write(bytes)
            }
        }
        try writer.write(to: url)
    }
}
