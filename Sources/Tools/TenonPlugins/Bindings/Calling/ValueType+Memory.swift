import TenonJSON
import TenonSupport

extension ValueType {
    /// Writes a JSON value as C holds it. Strings are copied into the arena.
    func store(_ json: JSON, at address: UnsafeMutableRawPointer, in arena: Arena, name: String) throws {
        func require<Value>(_ value: Value?, _ expected: @autoclosure () -> String) throws -> Value {
            guard let value else { throw TenonError(.invalidInput, "\(name) must be \(expected()).") }
            return value
        }
        switch self {
        case .bool:
            address.storeBytes(of: try require(json.bool, "true or false"), as: Bool.self)
        case .integer(let type):
            type.store(try require(type.value(of: json), "an integer in \(type.range)"), at: address)
        case .enumeration(let cases, let base):
            base.store(try require(cases.first { $0.name == json.string }, "one of its cases").value, at: address)
        case .float:
            let value: Float? = json.number.flatMap { Float($0.description) }.flatMap { $0.isFinite ? $0 : nil }
            address.storeBytes(of: try require(value, "within ±\(Float.greatestFiniteMagnitude)"), as: Float.self)
        case .double:
            let value: Double? = json.double.flatMap { $0.isFinite ? $0 : nil }
            address.storeBytes(of: try require(value, "within ±\(Double.greatestFiniteMagnitude)"), as: Double.self)
        case .string:
            let text = try require(json.string.flatMap { $0.utf8.contains(0) ? nil : $0 }, "text without NUL")
            address.storeBytes(of: arena.copy(Array(text.utf8)), as: UnsafeMutablePointer<UInt8>.self)
        case .structure(let members):
            for member in members {
                try member.type.store(
                    json[member.name] ?? .null, at: address + member.offset, in: arena, name: "\(name).\(member.name)")
            }
        }
    }

    /// Reads a C value. Infinities and NaN, which JSON lacks, become the strings `inf`, `-inf` and `nan`.
    func load(from address: UnsafeRawPointer) -> JSON {
        switch self {
        case .bool: return .bool(address.load(as: UInt8.self) != 0)
        case .integer(let type): return JSON(type.load(from: address))
        case .enumeration(let cases, let base):
            let value = base.load(from: address)
            return cases.first { $0.value == value }.map { .string($0.name) } ?? JSON(value)
        case .float: return Self.number(address.load(as: Float.self).description)
        case .double: return Self.number(address.load(as: Double.self).description)
        case .string: return address.load(as: UnsafePointer<CChar>?.self).map { .string(String(cString: $0)) } ?? .null
        case .structure(let members):
            return .object(JSON.Object(members.map { ($0.name, $0.type.load(from: address + $0.offset)) }))
        }
    }

    /// Reads an integer, an enum or a bool as a number.
    func loadCode(from address: UnsafeRawPointer) -> Int128 {
        (integerType ?? IntegerType(size: 1, isSigned: false)).load(from: address)
    }

    private static func number(_ text: String) -> JSON {
        JSON.Number(text.hasSuffix(".0") ? String(text.dropLast(2)) : text).map(JSON.number) ?? .string(text)
    }
}

// Both assume a little-endian machine, as all that Swift supports on Linux are.
extension IntegerType {
    fileprivate func store(_ value: Int128, at address: UnsafeMutableRawPointer) {
        withUnsafePointer(to: value) { address.copyMemory(from: $0, byteCount: size) }
    }

    fileprivate func load(from address: UnsafeRawPointer) -> Int128 {
        var value: Int128 = 0
        withUnsafeMutableBytes(of: &value) { $0.copyMemory(from: UnsafeRawBufferPointer(start: address, count: size)) }
        return value > range.upperBound ? value - 1 << (size * 8) : value
    }
}

extension Binding.Parameter.Content {
    /// Copies a JSON value into a new buffer, and returns that with its length.
    func store(_ json: JSON, in arena: Arena, name: String) throws -> (address: UnsafeMutableRawPointer, count: Int) {
        let bytes: [UInt8]
        switch self {
        case .text:
            bytes = Array((json.string ?? "").utf8)
        case .bytes:
            let digits: [Int] = (json.string ?? "").compactMap(\.hexDigitValue)
            bytes = Swift.stride(from: 1, to: digits.count, by: 2).map { UInt8(digits[$0 - 1] << 4 | digits[$0]) }
        case .elements(let type):
            let elements = json.array ?? []
            let address: UnsafeMutableRawPointer = arena.allocate(elements.count * stride)
            for (index, element) in elements.enumerated() {
                try type.store(element, at: address + index * stride, in: arena, name: "\(name)[\(index)]")
            }
            return (address, elements.count)
        }
        return (UnsafeMutableRawPointer(arena.copy(bytes)), bytes.count)
    }

    /// Reads `count` items. Text also ends at a zero.
    func load(from address: UnsafeRawPointer, count: Int) -> JSON {
        let bytes = UnsafeRawBufferPointer(start: address, count: count)
        return switch self {
        case .text: .string(String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self))
        case .bytes: .string(bytes.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined())
        case .elements(let type): .array((0..<count).map { type.load(from: address + $0 * stride) })
        }
    }
}
