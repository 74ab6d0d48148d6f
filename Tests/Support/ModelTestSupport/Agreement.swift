package import TenonEngine
import TenonSupport

extension [Float] {
    /// The length of the difference from `reference`, as a share of the length of `reference`.
    package func relativeError(from reference: [Float]) -> Double {
        guard count == reference.count else { return .infinity }
        let squares: Double = zip(self, reference).reduce(0) { $0 + Double(($1.0 - $1.1) * ($1.0 - $1.1)) }
        return (squares / reference.reduce(0) { $0 + Double($1 * $1) }).squareRoot()
    }
}

extension [Token] {
    /// Seeded tokens that every model has.
    package static func random(_ count: Int, seed: UInt64 = 1) -> [Token] {
        var generator = SeededGenerator(seed: seed)
        return (0..<count).map { _ in Token.random(in: 20..<256, using: &generator) }
    }
}

extension Engine {
    /// The logits after each of the last `outputCount` of some tokens, in a sequence of their own, one after another.
    package func scores(of tokens: [Token], outputCount: Int = 1) throws -> [Float] {
        let sequence = try makeSequence()
        defer { release(sequence) }
        return try evaluate(tokens, in: sequence, outputCount: outputCount).flatMap(\.values)
    }
}
