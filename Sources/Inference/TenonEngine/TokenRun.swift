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
        for run in runs {
            precondition(
                (0...run.tokens.count).contains(run.outputCount), "A run has an output for each token at most.")
            try validate(tokens: run.tokens)
            let total = length(of: run.sequence) + run.tokens.count
            guard total <= contextLength else {
                throw TenonError(
                    .limitExceeded,
                    "\(total) tokens do not fit in the model's context of \(contextLength). Shorten the input.")
            }
        }
    }

    package func validate(tokens: [Token]) throws {
        let count = vocabulary.count
        if let token = tokens.first(where: { $0 < 0 || $0 >= count }) {
            throw TenonError(.invalidModel, "Token \(token) is not among the model's \(count) tokens.")
        }
    }
}

extension [TokenRun] {
    /// Cuts runs into the fewest forward passes of at most `capacity` tokens, all of about one size.
    package func batches(ofAtMost capacity: Int) -> [[TokenRun]] {
        let total = reduce(0) { $0 + $1.tokens.count }
        guard total > 0 else { return [] }
        let count: Int = (total + capacity - 1) / capacity
        let size: Int = (total + count - 1) / count
        var batches: [[TokenRun]] = []
        var room = 0
        for run in self {
            var rest: ArraySlice<Token> = run.tokens[...]
            while !rest.isEmpty {
                if room == 0 {
                    batches.append([])
                    room = size
                }
                let tokens = [Token](rest.prefix(room))
                rest.removeFirst(tokens.count)
                room -= tokens.count
                let outputs = Swift.max(0, Swift.min(tokens.count, run.outputCount - rest.count))
                batches[batches.count - 1].append(TokenRun(tokens, in: run.sequence, outputCount: outputs))
            }
        }
        return batches
    }
}
