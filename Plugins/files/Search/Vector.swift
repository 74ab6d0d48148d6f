/// An embedding of length 1, in a byte for each number. That moves a cosine by about 0.003.
struct Vector {
    typealias Part = (numbers: [Float], weight: Float)

    private static let scale: Float = 127

    let bytes: [UInt8]

    init(bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }

    init(sumOf parts: [Part]) {
        bytes = Self.direction(ofSum: parts).map { UInt8(truncatingIfNeeded: Int(($0 * Self.scale).rounded())) }
    }

    /// A weighted sum, scaled to a length of 1.
    static func direction(ofSum parts: [Part]) -> [Float] {
        var sum = [Float](repeating: 0, count: parts.first?.numbers.count ?? 0)
        for (numbers, weight) in parts {
            for (index, number) in zip(sum.indices, numbers) { sum[index] += weight * number }
        }
        let length = sum.reduce(0) { $0 + $1 * $1 }.squareRoot()
        return sum.map { length.isNormal ? $0 / length : 0 }
    }

    func cosine(with other: Vector) -> Float {
        var sum: Int32 = 0
        for index in 0..<min(bytes.count, other.bytes.count) {
            sum &+= Int32(Int8(bitPattern: bytes[index])) &* Int32(Int8(bitPattern: other.bytes[index]))
        }
        return Float(sum) / (Self.scale * Self.scale)
    }
}

/// What a query means: the vectors of its readings, the whole first.
struct Meaning {
    let readings: [Vector]

    /// Half comes from the whole query, and half from the reading that fits best.
    func likeness(to vectors: [Vector]) -> Float {
        var (whole, best): (Float?, Float) = (nil, -1)
        for reading in readings {
            let likeness = Self.likeness(of: reading, to: vectors)
            (whole, best) = (whole ?? likeness, max(best, likeness))
        }
        return ((whole ?? best) + best) / 2
    }

    /// `vectors` are a passage's own and then those of its sentences, of which the best counts most.
    private static func likeness(of reading: Vector, to vectors: [Vector]) -> Float {
        let whole = vectors.first?.cosine(with: reading) ?? 0
        return 0.3 * whole + 0.7 * (vectors.dropFirst().lazy.map { $0.cosine(with: reading) }.max() ?? whole)
    }
}
