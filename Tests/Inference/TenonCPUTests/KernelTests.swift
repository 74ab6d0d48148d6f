import CTenonKernels
import Foundation
import ModelTestSupport
import Synchronization
import TenonEngine
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@testable import TenonCPU

@Suite(.serialized) struct KernelTests {
    @Test(arguments: InstructionSet.supported, CPUEngine.matrixTypes)
    func productsMatchPlainArithmetic(instructions: InstructionSet, type: TensorType) throws {
        let folder = try ScratchFolder()
        var model = RandomModel(type: type)
        (model.architecture.width, model.architecture.layers, model.mergeCount) = (
            type.block?.values == 256 ? 2304 : 2080, 1, 0
        )
        model.architecture.feedForwardWidth = 256
        model.architecture.keyValueHeads = 1
        let weights = try Weights(model.write(to: folder["m.gguf"]))
        let matrix = weights.embeddings
        let kernels = try #require(instructions.kernels)
        let portable = try #require(InstructionSet.portable.kernels)
        var generator = SeededGenerator(seed: 1)
        let inputs = try Rows<Float>(10, width: matrix.columns)
        for index in 0..<10 * matrix.columns { inputs[0][index] = .random(in: -3...3, using: &generator) }
        let multiplier = try Multiplier(kernels: kernels, pool: ThreadPool(count: 2), widest: matrix.columns)
        var row = [Float](repeating: 0, count: matrix.columns)
        for count in [1, 2, 8, 9, 10] {
            multiplier.load(count, width: matrix.columns) { inputs[$0] }
            let expected = (0..<matrix.rows).map { index in
                portable.read_row(matrix, index, &row)
                return row.indices.reduce(0) { $0 + row[$1] * inputs[count - 1][$1] }
            }
            #expect(multiplier.products(of: matrix)[count - 1].relativeError(from: expected) < 0.01)
        }
        withExtendedLifetime(weights) {}
    }

    /// Some instruction sets add products up in 16 bits. Each type comes with the places of its half floats in a block.
    @Test(
        arguments: InstructionSet.supported,
        [(TensorType.q4Type1, [0, 2]), (.q5Type0, [0]), (.q5Type1, [0, 2]), (.q5K, [0, 2]), (.q6K, [208])])
    func theLargestProductsDoNotOverflow(instructions: InstructionSet, format: (TensorType, [Int])) throws {
        let (type, scales) = format
        let kernels = try #require(instructions.kernels)
        let (width, rowBytes) = (512, try #require(type.byteCount(shape: [512])))
        let blockBytes = try #require(type.block?.bytes)
        let bytes = try Memory<UInt8>(count: rowBytes)
        for index in 0..<rowBytes { bytes.start[index] = scales.contains(index % blockBytes - 1) ? 0x3C : 0xFF }
        let matrix = Matrix(bytes: bytes.start, type: type.rawValue, rows: 1, columns: width, row_bytes: rowBytes)
        var row = [Float](repeating: 0, count: width)
        kernels.read_row(matrix, 0, &row)

        let inputs = try Rows<Float>(8, width: width)
        for index in 0..<8 * width { inputs[0][index] = index < width ? -1 : 1 }
        let multiplier = try Multiplier(kernels: kernels, pool: ThreadPool(count: 1), widest: width)
        for count in [2, 8] {
            multiplier.load(count, width: width) { inputs[$0] }
            let (products, total) = (multiplier.products(of: matrix).prefix(2).flatMap { $0 }, row.reduce(0, +))
            #expect(products.relativeError(from: [-total, total]) < 0.001)
        }
        withExtendedLifetime(bytes) {}
    }

    @Test func thePoolDoesEachItemOnce() {
        let pool = ThreadPool(count: 4)
        for count in 0..<300 {
            let done = Mutex<[Int]>([])
            pool.run(count) { items, _ in done.withLock { $0 += items } }
            #expect(done.withLock { $0.sorted() } == Array(0..<count))
        }
    }

    @Test func idleThreadsSleep() throws {
        let pool = ThreadPool(count: 2)
        let helper = Mutex<String?>(nil)
        while helper.withLock({ $0 == nil }) {
            pool.run(2) { _, worker in
                if worker == 1 {
                    helper.withLock { $0 = URL(filePath: "/proc/thread-self").resolvingSymlinksInPath().path }
                }
                usleep(1000)
            }
        }
        let status = URL(filePath: helper.withLock { $0 ?? "" } + "/status")
        let hasSlept = try (0..<3000).contains { _ in
            usleep(10_000)
            return try TextFile(status).text.contains("(sleeping)")
        }
        #expect(hasSlept)
        withExtendedLifetime(pool) {}
    }
}
