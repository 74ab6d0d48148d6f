/// How a tensor's numbers are stored. The raw value is ggml's.
package struct TensorType: RawRepresentable, Hashable, Sendable, CustomStringConvertible {
    /// A run of numbers that are quantized together.
    package struct Block: Sendable {
        package let values: Int
        package let bytes: Int
    }

    package static let f32 = Self(rawValue: 0)
    package static let f16 = Self(rawValue: 1)
    package static let q4Type0 = Self(rawValue: 2)
    package static let q4Type1 = Self(rawValue: 3)
    package static let q5Type0 = Self(rawValue: 6)
    package static let q5Type1 = Self(rawValue: 7)
    package static let q8Type0 = Self(rawValue: 8)
    package static let q2K = Self(rawValue: 10)
    package static let q3K = Self(rawValue: 11)
    package static let q4K = Self(rawValue: 12)
    package static let q5K = Self(rawValue: 13)
    package static let q6K = Self(rawValue: 14)
    package static let iq4NL = Self(rawValue: 20)
    package static let iq4XS = Self(rawValue: 23)
    package static let bf16 = Self(rawValue: 30)

    private static let known: [UInt32: (name: String, values: Int, bytes: Int)] = [
        0: ("F32", 1, 4), 1: ("F16", 1, 2), 2: ("Q4_0", 32, 18), 3: ("Q4_1", 32, 20), 6: ("Q5_0", 32, 22),
        7: ("Q5_1", 32, 24), 8: ("Q8_0", 32, 34), 10: ("Q2_K", 256, 84), 11: ("Q3_K", 256, 110),
        12: ("Q4_K", 256, 144), 13: ("Q5_K", 256, 176), 14: ("Q6_K", 256, 210), 16: ("IQ2_XXS", 256, 66),
        17: ("IQ2_XS", 256, 74), 18: ("IQ3_XXS", 256, 98), 19: ("IQ1_S", 256, 50), 20: ("IQ4_NL", 32, 18),
        21: ("IQ3_S", 256, 110), 22: ("IQ2_S", 256, 82), 23: ("IQ4_XS", 256, 136), 26: ("I32", 1, 4),
        29: ("IQ1_M", 256, 56), 30: ("BF16", 1, 2), 34: ("TQ1_0", 256, 54), 35: ("TQ2_0", 256, 66),
        39: ("MXFP4", 32, 17),
    ]

    package let rawValue: UInt32

    package init(rawValue: UInt32) {
        self.rawValue = rawValue
    }

    package var description: String { Self.known[rawValue]?.name ?? "number \(rawValue)" }

    /// `nil` for a type that is newer than this code, which llama.cpp may still run.
    package var block: Block? { Self.known[rawValue].map { Block(values: $0.values, bytes: $0.bytes) } }

    /// The size of a tensor, or `nil` if the type is unknown, the rows are not whole blocks, or the size overflows.
    package func byteCount(shape: [Int]) -> Int? {
        guard let block, let columns = shape.first, columns.isMultiple(of: block.values) else { return nil }
        var total = block.bytes
        for factor in [columns / block.values] + shape.dropFirst() {
            let (product, overflow) = total.multipliedReportingOverflow(by: factor)
            if overflow { return nil }
            total = product
        }
        return total
    }
}
