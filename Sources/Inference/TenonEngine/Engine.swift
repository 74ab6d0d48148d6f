package import FoundationEssentials

/// Runs a model: tokens go in, logits come out, and each sequence's attention state is kept in between.
///
/// Every call blocks, and an engine is not thread-safe. Drive it from one thread, off the cooperative pool.
package protocol Engine: AnyObject {
    /// What `--engine` calls this engine.
    var name: String { get }

    /// Names the weights and the format of exported state. Equal identities mean that state is interchangeable.
    var modelIdentity: String { get }

    /// The most tokens that one sequence can hold.
    var contextLength: Int { get }

    /// The memory that a sequence takes for each token that it holds.
    var stateBytesPerToken: Int { get }

    /// About what one more token adds to a pass, as a share of a pass for one token.
    var costOfExtraToken: Double { get }

    /// How many of the tokens in its sequences take no memory, because another sequence holds the same state.
    var sharedTokenCount: Int { get }

    var tokenizer: any Tokenizer { get }

    /// Starts an empty sequence, which takes memory only as it grows.
    func makeSequence() throws -> SequenceID

    func release(_ sequence: SequenceID)

    /// The number of tokens that `sequence` holds.
    func length(of sequence: SequenceID) -> Int

    /// Forgets all but the first `length` tokens.
    ///
    /// - Returns: The length really kept. It is less than asked when the model's state cannot be cut there, and the
    ///   caller then evaluates the difference again.
    @discardableResult
    func truncate(_ sequence: SequenceID, to length: Int) -> Int

    /// Replaces the content of `destination` with the first `length` tokens of `source`.
    ///
    /// - Returns: The length really copied, as for ``truncate(_:to:)``.
    @discardableResult
    func copyPrefix(of source: SequenceID, length: Int, to destination: SequenceID) -> Int

    /// The state of the first `length` tokens, with no trace of later ones, or `nil` if it cannot be cut there.
    func exportPrefix(of sequence: SequenceID, length: Int) throws -> Data?

    /// Replaces the content of `sequence` with exported state. After an error the sequence is empty.
    ///
    /// The state's shape is checked, but not its numbers: whoever stores it must detect damage.
    ///
    /// - Returns: The sequence's new length.
    @discardableResult
    func importPrefix(_ state: UnsafeRawBufferPointer, into sequence: SequenceID) throws -> Int

    /// Appends each run to its sequence, sharing forward passes between them. Runs may be of any length.
    ///
    /// `isCancelled` is polled several times a second, and ends the call with `CancellationError`. After any error,
    /// a sequence may hold the start of its run: ``length(of:)`` says how much.
    func evaluate(_ runs: [TokenRun], isCancelled: () -> Bool) throws

    /// Scores outputs of the latest ``evaluate(_:isCancelled:)``, one result for each query.
    ///
    /// Queries that are made together share one read of the output weights.
    func logits(for queries: [LogitsQuery]) throws -> [Logits]
}

extension Engine {
    package var vocabulary: Vocabulary { tokenizer.vocabulary }

    package var costOfExtraToken: Double { 0.3 }

    package var sharedTokenCount: Int { 0 }

    /// Appends `tokens` to one sequence and returns the logits that follow each of the last `outputCount`.
    @discardableResult
    package func evaluate(_ tokens: [Token], in sequence: SequenceID, outputCount: Int = 1) throws -> [Logits] {
        try evaluate([TokenRun(tokens, in: sequence, outputCount: outputCount)], isCancelled: { false })
        return try logits(for: (0..<outputCount).map { LogitsQuery(sequence: sequence, output: $0) })
    }
}
