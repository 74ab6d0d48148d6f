import TenonSupport

/// Lowers the scores of the tokens that have been chosen already, as OpenAI's and Hugging Face's penalties do.
package struct Penalties: Sendable {
    private let presence: Float
    private let frequency: Float
    private let repetition: Float
    private var counts: [Token: Int] = [:]

    /// - Parameters:
    ///   - presence: Taken from the score of a token that has been chosen.
    ///   - frequency: Taken from it for each time.
    ///   - repetition: Divides a positive score of such a token, and multiplies a negative one.
    package init(presence: Double = 0, frequency: Double = 0, repetition: Double = 1) {
        self.presence = Float(presence)
        self.frequency = Float(frequency)
        self.repetition = Float(repetition)
    }

    var areInForce: Bool { presence != 0 || frequency != 0 || repetition != 1 }

    mutating func record(_ token: Token) { if areInForce { counts[token, default: 0] += 1 } }

    func applied(to logits: Logits) -> Logits {
        var logits = logits
        for (token, count) in counts {
            let index = logits.candidates?.partitionPoint { $0 >= token } ?? Int(token)
            guard index < logits.values.count, logits.candidates?[index] ?? token == token else { continue }
            let score = logits.values[index]
            logits.values[index] =
                (score > 0 ? score / repetition : score * repetition) - presence - frequency * Float(count)
        }
        return logits
    }
}
