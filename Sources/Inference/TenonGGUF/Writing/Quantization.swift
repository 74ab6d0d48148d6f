/// The formats that Tenon itself quantizes to. Both store each 32 weights as a scale and small integers.
package enum Quantization: String, CaseIterable, Sendable {
    case q4Type0 = "Q4_0"
    case q8Type0 = "Q8_0"

    private static var blockLength: Int { 32 }

    package var tensorType: TensorType { self == .q4Type0 ? .q4Type0 : .q8Type0 }

    /// The value of `general.file_type` for a model that is mostly in this format.
    package var fileType: Int { self == .q4Type0 ? 2 : 7 }

    /// Quantizes whole blocks of `values`, or returns `nil` if one is not finite or is too large for a block's scale.
    package func encode(_ values: [Float]) -> [UInt8]? {
        let blocks = values.count / Self.blockLength
        let blockSize = self == .q4Type0 ? 18 : 34
        var output = [UInt8](repeating: 0, count: blocks * blockSize)
        let isSound = values.withUnsafeBufferPointer { values in
            output.withUnsafeMutableBufferPointer { output in
                guard let source = values.baseAddress, let destination = output.baseAddress else { return true }
                return (0..<blocks).allSatisfy {
                    encode(source + $0 * Self.blockLength, into: destination + $0 * blockSize)
                }
            }
        }
        return isSound ? output : nil
    }

    /// Plain loops over integers, which the compiler turns into vector instructions.
    private func encode(_ block: UnsafePointer<Float>, into output: UnsafeMutablePointer<UInt8>) -> Bool {
        // With the sign moved to the lowest bit, floats compare by magnitude, and NaN is the largest.
        var largest: UInt32 = 0
        for index in 0..<Self.blockLength {
            largest = max(largest, block[index].bitPattern &<< 1 | block[index].bitPattern &>> 31)
        }
        let extreme = Float(bitPattern: largest &>> 1 | largest &<< 31)
        // Q4_0 spans -8...7, so the extreme weight takes -8 whatever its sign.
        let scale: Float = self == .q4Type0 ? extreme / -8 : abs(extreme) / 127
        let stored = Float16(scale)
        let factor = scale.isNormal ? 1 / scale : 0
        UnsafeMutableRawPointer(output).storeBytes(of: stored, as: Float16.self)

        /// Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
        func level(_ index: Int) -> UInt8 { UInt8(truncatingIfNeeded: (block[index] * factor + 0x1.8p23).bitPattern) }
        switch self {
        case .q4Type0:
            for index in 0..<16 {
                output[2 + index] = min(level(index) &+ 8, 15) | min(level(index + 16) &+ 8, 15) &<< 4
            }
        case .q8Type0:
            for index in 0..<Self.blockLength { output[2 + index] = level(index) }
        }
        return stored.isFinite
    }
}
