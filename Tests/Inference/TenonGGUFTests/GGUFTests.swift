import Foundation
import ModelTestSupport
import TenonGGUF
import TenonSupport
import TestSupport
import Testing

@Suite struct GGUFTests {
    let folder: ScratchFolder

    init() throws { folder = try ScratchFolder() }

    func write(_ name: String, _ metadata: [String: GGUFValue] = [:], tensor: String = "t") throws -> URL {
        var writer = GGUFWriter(metadata: metadata)
        try writer.addTensor(tensor, values: [1, 2, 3, 4, 5, 6, 7, 8])
        try writer.write(to: folder[name])
        return folder[name]
    }

    @Test func readsWhatItWrote() throws {
        let metadata: [String: GGUFValue] = [
            "i": .integer(7), "f": .float(0.5), "b": .bool(true), "s": .string("潮"), "is": .integers([-1, 2]),
            "bs": .bytes([0, 255]), "fs": .floats([1.5]), "ss": .strings(ByteStrings(["a", "", "é"].map(\.utf8))),
        ]
        let file = try GGUFFile(write("a.gguf", metadata))
        #expect(file.metadata == metadata)
        #expect(file.tensors["t"].map { Array($0.bytes.bindMemory(to: Float.self)) } == [1, 2, 3, 4, 5, 6, 7, 8])
        #expect(try GGUFFile(write("a.gguf", metadata)).identity != file.identity)
    }

    @Test func refusesEveryTruncation() throws {
        let whole = try Data(contentsOf: write("a.gguf", ["s": .string("tide")]))
        for count in 0..<whole.count {
            try whole.prefix(count).write(to: folder["cut.gguf"])
            #expect(#expect(throws: TenonError.self) { try GGUFFile(folder["cut.gguf"]) }?.code == .invalidModel)
        }
    }

    /// The offsets are those of a file with no metadata and one tensor named "t".
    @Test(arguments: [
        (0, "not a GGUF"), (4, "version"), (11, "tensors"), (19, "metadata keys"), (30, "bytes in a string"),
        (33, "dimensions"),
        (39, "truncated"), (44, "side"), (56, "past its end"),
    ])
    func namesAWrongCountOrOffset(offset: Int, cause: String) throws {
        var bytes = try Data(contentsOf: write("a.gguf"))
        bytes[offset] = 0xFF
        try bytes.write(to: folder["a.gguf"])
        #expect(#expect(throws: TenonError.self) { try GGUFFile(folder["a.gguf"]) }?.message.contains(cause) == true)
    }

    @Test func refusesAPipeWithoutWaiting() {
        mkfifo(folder["pipe.gguf"].path, 0o600)
        #expect(throws: TenonError.self) { try GGUFFile(folder["pipe.gguf"]) }
    }

    @Test func joinsShards() throws {
        let first = try write("m-00001-of-00002.gguf", ["split.count": .integer(2)], tensor: "a")
        #expect(#expect(throws: TenonError.self) { try GGUFFile(first) }?.message.contains("00002-of") == true)
        let second = try write("m-00002-of-00002.gguf", ["split.count": .integer(2)], tensor: "b")
        #expect(try GGUFFile(first).tensors.keys.sorted() == ["a", "b"])
        #expect(#expect(throws: TenonError.self) { try GGUFFile(second) }?.message.contains("Name the first") == true)
    }

    @Test func aFailedWriteLeavesNothing() throws {
        var writer = GGUFWriter()
        try writer.addTensor("t", type: .f32, shape: [1]) { _ in throw CancellationError() }
        #expect(throws: CancellationError.self) { try writer.write(to: folder["a.gguf"]) }
        #expect(folder.names.isEmpty)
    }

    @Test func quantizesToGGMLBlocks() {
        let levels = (0..<32).map { $0 < 16 ? $0 - 8 : 23 - $0 }
        let nibbles = (0..<16).map { UInt8($0 | (15 - $0) << 4) }
        #expect(Quantization.q4Type0.encode(levels.map { Float($0) / 2 }) == [0x00, 0x38] + nibbles)
        let bytes = [127] + levels.dropFirst()
        #expect(
            Quantization.q8Type0.encode(bytes.map(Float.init)) == [0x00, 0x3C]
                + bytes.map(UInt8.init(truncatingIfNeeded:)))
        #expect(Quantization.q8Type0.encode(Array(repeating: 0, count: 32)) == Array(repeating: 0, count: 34))
        #expect(Quantization.q4Type0.encode([.nan] + Array(repeating: 0, count: 31)) == nil)
    }
}
