import TenonSupport

/// Reads the header of an untrusted GGUF file. Every count and offset is checked before it is used.
struct GGUFParser {
    /// The largest real headers, with a vocabulary of 262,144 tokens, take about 16 MB and a million values.
    private enum Limit {
        static let headerBytes = 128 << 20
        static let entries = 1 << 16
        static let arrayElements = 1 << 23
    }

    private struct TensorEntry {
        let name: String
        let shape: [Int]
        let type: TensorType
        let offset: Int
    }

    /// The start of a file ends before its header does.
    struct NeedsMore: Error {}

    private let bytes: UnsafeRawBufferPointer
    private let isWholeFile: Bool
    private let path: String
    private var position = 0
    private var elementsLeft = Limit.arrayElements

    /// Unless `bytes` are the whole file, its tensors have no bytes.
    static func parse(
        _ bytes: UnsafeRawBufferPointer, path: String, isWholeFile: Bool = true
    ) throws -> (metadata: [String: GGUFValue], tensors: [String: GGUFFile.Tensor]) {
        var parser = GGUFParser(bytes: bytes, isWholeFile: isWholeFile, path: path)
        try parser.readSignature()
        let tensorCount = try parser.readCount(of: "tensors", limit: Limit.entries)
        let metadata = try parser.readMetadata()
        let entries = try (0..<tensorCount).map { _ in try parser.readTensorEntry() }
        guard isWholeFile else {
            let nothing = UnsafeRawBufferPointer(start: nil, count: 0)
            let tensors = entries.map { ($0.name, GGUFFile.Tensor(type: $0.type, shape: $0.shape, bytes: nothing)) }
            return (metadata, Dictionary(tensors) { first, _ in first })
        }
        let alignment = metadata["general.alignment"]?.integer ?? GGUFFormat.defaultAlignment
        return (metadata, try parser.locate(entries, alignment: alignment))
    }

    private mutating func readSignature() throws {
        guard bytes.count >= 4, try read(UInt32.self) == GGUFFormat.magic else {
            throw invalid("it is not a GGUF file")
        }
        let version = try read(UInt32.self)
        guard (2...GGUFFormat.version).contains(version) else {
            throw invalid("it has GGUF version \(version), and only little-endian versions 2 and 3 are read")
        }
    }

    // MARK: Metadata

    private mutating func readMetadata() throws -> [String: GGUFValue] {
        var metadata: [String: GGUFValue] = [:]
        for _ in 0..<(try readCount(of: "metadata keys", limit: Limit.entries)) {
            let key = try readString()
            guard metadata.updateValue(try readValue(of: readType()), forKey: key) == nil else {
                throw invalid("the key \(key.quoted) appears twice")
            }
        }
        return metadata
    }

    private mutating func readType() throws -> GGUFFormat.ValueType {
        let code = try read(UInt32.self)
        guard let type = GGUFFormat.ValueType(rawValue: code) else { throw invalid("\(code) is not a type of value") }
        return type
    }

    private mutating func readValue(of type: GGUFFormat.ValueType) throws -> GGUFValue {
        switch type {
        case .uint8: .integer(Int(try read(UInt8.self)))
        case .int8: .integer(Int(try read(Int8.self)))
        case .uint16: .integer(Int(try read(UInt16.self)))
        case .int16: .integer(Int(try read(Int16.self)))
        case .uint32: .integer(Int(try read(UInt32.self)))
        case .int32: .integer(Int(try read(Int32.self)))
        case .uint64: .integer(Int(clamping: try read(UInt64.self)))
        case .int64: .integer(try read(Int.self))
        case .float32: .float(try read(Float.self))
        case .float64: .float(Float(try read(Double.self)))
        case .bool: .bool(try read(UInt8.self) != 0)
        case .string: .string(try readString())
        case .array: try readArray()
        }
    }

    private mutating func readArray() throws -> GGUFValue {
        let type = try readType()
        let count = try readCount(of: "array elements", limit: elementsLeft)
        elementsLeft -= count
        switch type {
        case .array:
            throw invalid("it has an array of arrays")
        case .string:
            var strings = ByteStrings()
            for _ in 0..<count { strings.append(try readBytes()) }
            return .strings(strings)
        case .uint8:
            return .bytes(Array(try take(count)))
        case .int32:
            return .integers(try readAll(count, of: Int32.self).map(Int.init))
        case .float32:
            return .floats(try readAll(count, of: Float.self))
        case .float64:
            return .floats(try (0..<count).compactMap { _ in try readValue(of: type).float })
        default:
            return .integers(
                try (0..<count).compactMap { _ in try readValue(of: type == .bool ? .uint8 : type).integer })
        }
    }

    // MARK: Tensors

    private mutating func readTensorEntry() throws -> TensorEntry {
        let name = try readString()
        let rank = try read(UInt32.self)
        guard (1...4).contains(rank) else { throw invalid("the tensor \(name.quoted) has \(rank) dimensions") }
        let shape = try (0..<rank).map { _ in try readCount(of: "values along a tensor's side", limit: 1 << 40) }
        let type = TensorType(rawValue: try read(UInt32.self))
        return TensorEntry(name: name, shape: shape, type: type, offset: Int(clamping: try read(UInt64.self)))
    }

    private func locate(_ entries: [TensorEntry], alignment: Int) throws -> [String: GGUFFile.Tensor] {
        guard (4...1 << 20).contains(alignment), alignment.nonzeroBitCount == 1 else {
            throw invalid("its alignment, \(alignment), is not a small power of two")
        }
        let data = UnsafeRawBufferPointer(rebasing: bytes.dropFirst(position.roundedUp(toMultipleOf: alignment)))
        var tensors: [String: GGUFFile.Tensor] = [:]
        var previousEnd = 0
        for entry in entries.sorted(by: { $0.offset < $1.offset }) {
            let name = "the tensor \(entry.name.quoted)"
            guard let size = entry.type.block == nil ? 0 : entry.type.byteCount(shape: entry.shape) else {
                throw invalid("\(name) has the shape \(entry.shape), which \(entry.type) cannot hold")
            }
            guard size <= data.count, entry.offset <= data.count - size else {
                throw invalid("it is truncated, as \(name) lies past its end")
            }
            guard entry.offset >= previousEnd, entry.offset.isMultiple(of: alignment) else {
                throw invalid("\(name) is misaligned or overlaps another")
            }
            previousEnd = entry.offset + size
            let content = UnsafeRawBufferPointer(rebasing: data[entry.offset..<previousEnd])
            let tensor = GGUFFile.Tensor(type: entry.type, shape: entry.shape, bytes: content)
            guard tensors.updateValue(tensor, forKey: entry.name) == nil else { throw invalid("\(name) appears twice") }
        }
        return tensors
    }

    // MARK: Primitives

    private mutating func readString() throws -> String {
        String(decoding: try readBytes(), as: UTF8.self)
    }

    private mutating func readBytes() throws -> UnsafeRawBufferPointer {
        try take(readCount(of: "bytes in a string", limit: Limit.headerBytes))
    }

    private mutating func readCount(of things: StaticString, limit: Int) throws -> Int {
        let count = try read(UInt64.self)
        guard count <= limit else { throw invalid("it claims \(count) \(things), where the limit is \(limit)") }
        return Int(count)
    }

    private mutating func read<Value: BitwiseCopyable>(_ type: Value.Type) throws -> Value {
        try take(MemoryLayout<Value>.size).loadUnaligned(as: type)
    }

    private mutating func readAll<Value: BitwiseCopyable>(_ count: Int, of type: Value.Type) throws -> [Value] {
        let size = MemoryLayout<Value>.size
        let stored = try take(count * size)
        return (0..<count).map { stored.loadUnaligned(fromByteOffset: $0 * size, as: type) }
    }

    private mutating func take(_ count: Int) throws -> UnsafeRawBufferPointer {
        guard count <= Limit.headerBytes - position else {
            throw invalid("its header is larger than the limit of \(Limit.headerBytes) bytes")
        }
        guard count <= bytes.count - position else {
            throw isWholeFile ? invalid("it is truncated inside its header") : NeedsMore()
        }
        defer { position += count }
        return UnsafeRawBufferPointer(rebasing: bytes[position..<position + count])
    }

    private func invalid(_ cause: String) -> TenonError {
        TenonError(invalidModel: path, cause)
    }
}
