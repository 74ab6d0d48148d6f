package import FoundationEssentials
import TenonSupport

/// Writes a GGUF file a piece at a time, so that a model is never in memory as a whole.
package struct GGUFWriter {
    /// Produces a tensor's bytes by calling `write` with each piece in turn.
    package typealias Content = (_ write: ([UInt8]) throws -> Void) throws -> Void

    private struct Tensor {
        let name: String
        let type: TensorType
        let shape: [Int]
        let size: Int
        let content: Content

        var paddedSize: Int { size.roundedUp(toMultipleOf: GGUFFormat.defaultAlignment) }
    }

    /// Integers are written in 32 bits, unsigned alone and signed in arrays, as llama.cpp expects of every key.
    package var metadata: [String: GGUFValue]
    private var tensors: [Tensor] = []

    package init(metadata: [String: GGUFValue] = [:]) {
        self.metadata = metadata
    }

    /// For a caller that writes the tensors in an order of its own: the header, where each tensor starts, and the file's size.
    package var layout: (header: [UInt8], offsets: [Int], size: Int) {
        let header = header()
        let bounds = tensors.reduce(into: [header.count]) { $0.append($0[$0.count - 1] + $1.paddedSize) }
        return (header, bounds.dropLast(), bounds[tensors.count])
    }

    /// Declares a tensor, innermost dimension first. Its `content` runs later, during ``write(to:)``.
    package mutating func addTensor(_ name: String, type: TensorType, shape: [Int], content: @escaping Content) throws {
        guard let size = type.byteCount(shape: shape) else {
            throw TenonError(
                .unsupportedModel, "The tensor \(name.quoted) of shape \(shape) cannot be stored as \(type).")
        }
        tensors.append(Tensor(name: name, type: type, shape: shape, size: size, content: content))
    }

    package mutating func addTensor(_ name: String, values: [Float]) throws {
        try addTensor(name, type: .f32, shape: [values.count]) { try $0(values.withUnsafeBytes(Array.init)) }
    }

    /// Writes the file atomically.
    package func write(to url: URL) throws {
        try File.replace(url) { file in
            var output = BlockOutput(file: file)
            try output.write(header())
            for tensor in tensors {
                var written = 0
                try tensor.content { piece in
                    try output.write(piece)
                    written += piece.count
                }
                precondition(written == tensor.size, "A tensor's content has the size that its shape implies.")
                try output.write([UInt8](repeating: 0, count: tensor.paddedSize - written))
            }
            try output.finish()
        }
    }

    private func header() -> [UInt8] {
        var bytes: [UInt8] = []
        bytes.put(GGUFFormat.magic)
        bytes.put(GGUFFormat.version)
        bytes.put(tensors.count)
        bytes.put(metadata.count)
        for (key, value) in metadata.sorted(by: { $0.key < $1.key }) {
            bytes.put(string: key.utf8)
            bytes.put(value: value)
        }
        var offset = 0
        for tensor in tensors {
            bytes.put(string: tensor.name.utf8)
            bytes.put(UInt32(tensor.shape.count))
            for extent in tensor.shape { bytes.put(extent) }
            bytes.put(tensor.type.rawValue)
            bytes.put(offset)
            offset += tensor.paddedSize
        }
        return bytes
            + repeatElement(0, count: bytes.count.roundedUp(toMultipleOf: GGUFFormat.defaultAlignment) - bytes.count)
    }
}

/// Writes in whole huge pages, which lets the kernel cache the new file in them and so map it cheaply.
private struct BlockOutput {
    private static let blockSize = 2 << 20

    let file: File
    var pending: [UInt8] = []

    mutating func write(_ bytes: [UInt8]) throws {
        pending += bytes
        let whole = pending.count - pending.count % Self.blockSize
        try file.write(pending[..<whole])
        pending.removeFirst(whole)
    }

    func finish() throws {
        try file.write(pending)
    }
}

extension [UInt8] {
    fileprivate mutating func put(_ number: some FixedWidthInteger) {
        Swift.withUnsafeBytes(of: number.littleEndian) { append(contentsOf: $0) }
    }

    fileprivate mutating func put(string: some Collection<UInt8>) {
        put(string.count)
        append(contentsOf: string)
    }

    fileprivate mutating func put(type: GGUFFormat.ValueType, count: Int? = nil) {
        if count != nil { put(GGUFFormat.ValueType.array.rawValue) }
        put(type.rawValue)
        if let count { put(count) }
    }

    fileprivate mutating func put(value: GGUFValue) {
        switch value {
        case .integer(let number):
            put(type: .uint32)
            put(UInt32(clamping: number))
        case .float(let number):
            put(type: .float32)
            put(number.bitPattern)
        case .bool(let flag):
            put(type: .bool)
            append(flag ? 1 : 0)
        case .string(let text):
            put(type: .string)
            put(string: text.utf8)
        case .bytes(let bytes):
            put(type: .uint8, count: bytes.count)
            append(contentsOf: bytes)
        case .integers(let numbers):
            put(type: .int32, count: numbers.count)
            for number in numbers { put(Int32(clamping: number)) }
        case .floats(let numbers):
            put(type: .float32, count: numbers.count)
            for number in numbers { put(number.bitPattern) }
        case .strings(let strings):
            put(type: .string, count: strings.count)
            for string in strings { put(string: string) }
        }
    }
}
