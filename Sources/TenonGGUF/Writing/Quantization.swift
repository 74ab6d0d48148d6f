/// The formats that Tenon itself quantizes to. Both store each 32 weights as a scale and small integers.
package enum Quantization: String, CaseIterable, Sendable {
    case q4Type0 = "Q4_0"
    case q8Type0 = "Q8_0"

    private typealias Block = SIMD32<Float>

    package var tensorType: TensorType { self == .q4Type0 ? .q4Type0 : .q8Type0 }

    /// The value of `general.file_type` for a model that is mostly in this format.
    package var fileType: Int { self == .q4Type0 ? 2 : 7 }

    /// Quantizes whole blocks of `values`, or returns `nil` if one of them is not a finite number.
    package func encode(_ values: [Float]) -> [UInt8]? {
        var output: [UInt8] = []
        output.reserveCapacity(tensorType.byteCount(shape: [values.count]) ?? 0)
        for start in stride(from: 0, to: values.count, by: Block.scalarCount) {
            let block = values[start..<start + Block.scalarCount].withUnsafeBytes { $0.loadUnaligned(as: Block.self) }
            guard Self.fold(block * 0, +) == 0 else { return nil }
            let (low, high) = (Self.fold(block) { $0 < $1 ? $0 : $1 }, Self.fold(block) { $0 > $1 ? $0 : $1 })
            let extreme = -low > high ? low : high
            // Q4_0 spans -8...7, so the extreme weight takes -8 whatever its sign.
            let scale = self == .q4Type0 ? extreme / -8 : abs(extreme) / 127
            let levels = Self.rounded(block * (scale.isNormal ? 1 / scale : 0))
            withUnsafeBytes(of: Float16(scale)) { output.append(contentsOf: $0) }
            switch self {
            case .q4Type0:
                let shifted = levels &+ 8
                let nibbles = shifted &- shifted &>> 4  // 16 becomes 15.
                withUnsafeBytes(of: nibbles.lowHalf | nibbles.highHalf &<< 4) { output.append(contentsOf: $0) }
            case .q8Type0:
                withUnsafeBytes(of: levels) { output.append(contentsOf: $0) }
            }
        }
        return output
    }

    /// Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and unlike a conversion it vectorizes.
    private static func rounded(_ block: Block) -> SIMD32<UInt8> {
        SIMD32(truncatingIfNeeded: unsafeBitCast(block + 0x1.8p23, to: SIMD32<UInt32>.self))
    }

    /// Combines halves rather than neighbours, so that the steps run side by side.
    @inline(__always)
    private static func fold(_ block: Block, _ combine: (Float, Float) -> Float) -> Float {
        var quarter = SIMD8<Float>()
        for lane in quarter.indices {
            quarter[lane] = combine(combine(block[lane], block[lane + 8]), combine(block[lane + 16], block[lane + 24]))
        }
        return (1..<8).reduce(quarter[0]) { combine($0, quarter[$1]) }
    }
}
