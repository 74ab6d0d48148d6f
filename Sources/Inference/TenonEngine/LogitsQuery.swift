import TenonSupport

/// Asks which token comes after one that was just evaluated.
package struct LogitsQuery: Sendable {
    package var sequence: SequenceID

    /// Which of the run's outputs, from 0 for the earliest to `outputCount - 1` for the run's last token.
    package var output: Int

    /// The only tokens to score, or `nil` for the whole vocabulary. The cost is in proportion to their number.
    package var candidates: [Token]?
    /// A mask, if only the likeliest token in it matters. The engine may then leave out tokens that are far behind.
    package var bestAmong: [UInt64]?

    package init(sequence: SequenceID, output: Int = 0, candidates: [Token]? = nil) {
        self.sequence = sequence
        self.output = output
        self.candidates = candidates
    }

    /// Finds what this query asks for among what an engine kept for each sequence.
    package func output<Output>(in outputs: [SequenceID: [Output]]) throws -> Output {
        guard let kept = outputs[sequence], kept.indices.contains(output) else {
            throw TenonError(.invalidInput, "The latest evaluation kept no output \(output) for this sequence.")
        }
        return kept[output]
    }
}
