import FoundationEssentials
import Glibc
import TenonGGUF
import TenonJSON
import TenonSupport

/// One tensor of an untrusted safetensors file. It is read in pieces rather than mapped, to keep memory small.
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
    private let file: File

    /// Reads and checks a file's header: its length, and then JSON that gives each tensor's type, shape and bytes.
    static func all(in url: URL) throws -> [String: StoredTensor] {
        let file = try File(reading: url)
        let size = url.fileSize ?? 0
        func invalid(_ cause: String) -> TenonError { TenonError(invalidModel: url.path, cause) }
        let length = try file.values(UInt64.self, at: 0, count: 1)[0]
        guard length <= min(headerLimit, size - 8),
            let header = try? JSON(parsing: file.values(UInt8.self, at: 8, count: Int(length))).object
        else { throw invalid("it is truncated, or not a safetensors file") }
        let start = 8 + Int(length)
        var tensors: [String: StoredTensor] = [:]
        for (name, entry) in header where name != "__metadata__" {
            guard let type = entry["dtype"]?.string, let shape = entry["shape"]?.sizes,
                let bounds = entry["data_offsets"]?.sizes, bounds.count == 2
            else { throw invalid("the tensor \(name.quoted) lacks a type, a shape or a place") }
            guard let element = Element(rawValue: type) else {
                throw TenonError(cannotConvert: url.path, feature: "weights of the type \(type.quoted)")
            }
            guard bounds[1] <= size - start else {
                throw invalid("it is truncated, as \(name.quoted) lies past its end")
            }
            guard shape.reduce(Double(element.size), { $0 * Double($1) }) == Double(bounds[1] - bounds[0]) else {
                throw invalid("the size of the tensor \(name.quoted) does not match its shape")
            }
            tensors[name] = StoredTensor(
                shape: shape.reversed(), element: element, offset: start + bounds[0], file: file)
        }
        return tensors
    }

    func values(_ range: Range<Int>) throws -> [Float] {
        let position = offset + range.lowerBound * element.size
        guard element != .float32 else { return try file.values(Float.self, at: position, count: range.count) }
        let halves = try file.values(UInt16.self, at: position, count: range.count)
        return halves.withUnsafeBufferPointer { halves in
            [Float](unsafeUninitializedCapacity: halves.count) { floats, count in
                count = halves.count
                if element == .bfloat16 {
                    for index in halves.indices { floats[index] = Float(bitPattern: UInt32(halves[index]) << 16) }
                } else {
                    for index in halves.indices { floats[index] = Float(Float16(bitPattern: halves[index])) }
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

extension File {
    fileprivate func values<Value: BitwiseCopyable>(_ type: Value.Type, at position: Int, count: Int) throws -> [Value]
    {
        try [Value](unsafeUninitializedCapacity: count) { values, initialized in
            let wanted = count * MemoryLayout<Value>.stride
            let received = pread(descriptor, values.baseAddress, wanted, position)
            guard received >= 0 else { throw TenonError(cannot: "read \(path)") }
            guard received == wanted else { throw TenonError(invalidModel: path, "it is truncated") }
            initialized = count
        }
    }
}
