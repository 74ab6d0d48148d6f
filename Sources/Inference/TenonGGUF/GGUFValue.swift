/// A value in a GGUF file's metadata. Integers of every width read as `Int`, but for an array of bytes.
package enum GGUFValue: Equatable, Sendable {
    case integer(Int)
    case float(Float)
    case bool(Bool)
    case string(String)
    case bytes([UInt8])
    case integers([Int])
    case floats([Float])
    case strings(ByteStrings)

    package var integer: Int? { if case .integer(let value) = self { value } else { nil } }
    package var float: Float? { if case .float(let value) = self { value } else { nil } }
    package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
    package var string: String? { if case .string(let value) = self { value } else { nil } }
    package var bytes: [UInt8]? { if case .bytes(let value) = self { value } else { nil } }
    package var floats: [Float]? { if case .floats(let value) = self { value } else { nil } }
    package var integers: [Int]? { if case .integers(let value) = self { value } else { nil } }
    package var strings: ByteStrings? { if case .strings(let value) = self { value } else { nil } }
}

/// The constants of the format, as ggml's `docs/gguf.md` gives them.
enum GGUFFormat {
    enum ValueType: UInt32 {
        case uint8, int8, uint16, int16, uint32, int32, float32, bool, string, array, uint64, int64, float64
    }

    static let magic: UInt32 = 0x4655_4747
    static let version: UInt32 = 3
    static let defaultAlignment = 32
}

extension Int {
    package func roundedUp(toMultipleOf step: Int) -> Int {
        (self + step - 1) / step * step
    }
}
