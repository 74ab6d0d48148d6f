import TenonGGUF
import TenonSupport

/// Tokens to append to one sequence.
package struct TokenRun: Sendable {
    package var tokens: [Token]
    package var sequence: SequenceID

    /// How many of the last tokens may be asked for logits: none inside a prompt, one to sample, more to check a draft.
    package var outputCount: Int

    package init(_ tokens: [Token], in sequence: SequenceID, outputCount: Int) {
        self.tokens = tokens
        self.sequence = sequence
        self.outputCount = outputCount
    }
}

extension Engine {
    /// The checks that every engine makes before it evaluates anything.
    package func validate(_ runs: [TokenRun]) throws {
        precondition(Set(runs.map(\.sequence)).count == runs.count, "A batch holds one run for each sequence.")
        let vocabularySize = vocabulary.count
        for run in runs {
            precondition(
                (0...run.tokens.count).contains(run.outputCount), "A run has an output for each token at most.")
            if let token = run.tokens.first(where: { $0 < 0 || $0 >= vocabularySize }) {
                throw TenonError(.invalidModel, "Token \(token) is not among the model's \(vocabularySize) tokens.")
            }
            let total = length(of: run.sequence) + run.tokens.count
            guard total <= contextLength else {
                throw TenonError(
                    .limitExceeded,
                    "\(total) tokens do not fit in the model's context of \(contextLength). Shorten the input.")
            }
        }
    }
}
