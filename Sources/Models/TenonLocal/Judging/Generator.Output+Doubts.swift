import TenonEngine
import TenonJSON

extension Generator.Output {
    /// The logarithm of the probability of the tokens that start within an argument's value.
    func certainty(of value: JSON, named key: String, vocabulary: Vocabulary) -> Double {
        let spelling = value.text(.spaced)
        let bytes = Array(text.utf8)
        guard let end = bytes.firstRange(of: "\(JSON.string(key)): \(spelling)".utf8)?.upperBound else { return 0 }
        let range = end - spelling.utf8.count..<end - (value.number == nil ? 1 : 0)
        return certainty(in: range, vocabulary: vocabulary)
    }

    /// The same for all that there is so far of the arguments of a call in JSON.
    func certaintyOfArguments(vocabulary: Vocabulary) -> Double {
        let start = Array(text.utf8).firstRange(of: #""arguments":"#.utf8)?.upperBound
        return start.map { certainty(in: $0..<Int.max, vocabulary: vocabulary) } ?? 0
    }

    private func certainty(in bytes: Range<Int>, vocabulary: Vocabulary) -> Double {
        var offset = 0
        return choices.reduce(0) { sum, choice in
            defer { offset += vocabulary.bytes(of: choice.token).count }
            return sum + (bytes.contains(offset) ? choice.logProbability : 0)
        }
    }

    /// Whether its last 48 tokens are the same as the 48 a little before them.
    var isLooping: Bool {
        let span = 48
        return choices.count > span
            && (1...min(span, choices.count - span)).contains { period in
                choices.indices.suffix(span).allSatisfy { choices[$0].token == choices[$0 - period].token }
            }
    }
}
