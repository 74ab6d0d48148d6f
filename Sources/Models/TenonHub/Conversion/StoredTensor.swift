import TenonGGUF
import TenonJSON
import TenonSupport

/// One tensor of an untrusted safetensors file.
struct StoredTensor: Sendable {
    private enum Element: String {
        case float32 = "F32"
        case float16 = "F16"
        case bfloat16 = "BF16"

        var size: Int { self == .float32 ? 4 : 2 }
    }

    /// The format's own limit.
    private static let headerLimit: Int = 100_000_000

    /// Innermost dimension first, as in GGUF and unlike the file.
    let shape: [Int]
    private let element: Element
    private let offset: Int
    /// The position of its shard among the checkpoint's.
    let shard: Int

    /// Reads and checks a file's header: its length, and then JSON that gives each tensor's type, shape and bytes.
    static func all(in file: Shard, at shard: Int) async throws -> [String: StoredTensor] {
        let size = file.size
        func invalid(_ cause: String) -> TenonError { TenonError(invalidModel: file.name, cause) }

        let length = try await file.bytes(0..<min(size, 8)).reversed().reduce(UInt64(0)) { $0 << 8 | UInt64($1) }
        guard length <= min(headerLimit, size - 8), case let start = 8 + Int(length),
            case let text = try await file.bytes(8..<start), let header = try? JSON(parsing: text).object
        else { throw invalid("it is truncated, or not a safetensors file") }

        var tensors: [String: StoredTensor] = [:]
        // An encoder may store the numbers of its positions, which are no weights.
        for (name, entry) in header where name != "__metadata__" && !name.hasSuffix(".position_ids") {
            guard let type = entry["dtype"]?.string, let shape = entry["shape"]?.sizes,
                let bounds = entry["data_offsets"]?.sizes, bounds.count == 2
            else { throw invalid("the tensor \(name.quoted) lacks a type, a shape or a place") }
            guard let element = Element(rawValue: type) else {
                throw TenonError(cannotConvert: file.name, feature: "weights of the type \(type.quoted)")
            }
            guard bounds[1] <= size - start else {
                throw invalid("it is truncated, as \(name.quoted) lies past its end")
            }
            guard shape.reduce(Double(element.size), { $0 * Double($1) }) == Double(bounds[1] - bounds[0]) else {
                throw invalid("the size of the tensor \(name.quoted) does not match its shape")
            }
            tensors[name] = StoredTensor(
                shape: shape.reversed(), element: element, offset: start + bounds[0], shard: shard)
        }
        return tensors
    }

    /// Where some of its values lie in the shard.
    func place(of values: Range<Int>) -> Range<Int> {
        offset + values.lowerBound * element.size..<offset + values.upperBound * element.size
    }

    func values(in bytes: ArraySlice<UInt8>) -> [Float] {
        bytes.withUnsafeBytes { bytes in
            [Float](unsafeUninitializedCapacity: bytes.count / element.size) { floats, count in
                count = bytes.count / element.size
                func half(_ index: Int) -> UInt16 { bytes.loadUnaligned(fromByteOffset: 2 * index, as: UInt16.self) }
                switch element {
                case .float32: UnsafeMutableRawBufferPointer(floats).copyMemory(from: bytes)
                case .bfloat16: for index in 0..<count { floats[index] = Float(bitPattern: UInt32(half(index)) << 16) }
                case .float16: for index in 0..<count { floats[index] = Float(Float16(bitPattern: half(index))) }
                }
            }
        }
    }
}

extension JSON {
    fileprivate var sizes: [Int]? {
        guard let array, case let sizes = array.compactMap(\.int).filter({ $0 >= 0 }), sizes.count == array.count
        else { return nil }
        return sizes
    }
}
