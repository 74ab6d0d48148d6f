import Glibc

/// A model's scores for the next token.
package struct Logits: Equatable, Sendable {
    /// A score for each of ``candidates`` or, without those, for each token of the vocabulary.
    package var values: [Float]
    package var candidates: [Token]?

    package init(_ values: [Float], candidates: [Token]? = nil) {
        self.values = values
        self.candidates = candidates
    }

    /// The natural logarithm of the probability of the token that `values[index]` scores.
    package func logProbability(at index: Int) -> Double {
        let peak = values.max() ?? 0
        let total = values.reduce(0.0) { $0 + Double(expf($1 - peak)) }
        return Double(values[index] - peak) - log(total)
    }
}
