import CTenonKernels
package import FoundationEssentials
package import TenonEngine
package import TenonGGUF
import TenonSupport

/// The embedded engine, which runs Llama and Qwen models straight from their mapped file.
package final class CPUEngine: Engine {
    /// Raise this when the layout or the numbers of exported state change.
    private static let stateVersion: Int = 1

    /// What the kernels multiply.
    package static let matrixTypes: [TensorType] = [
        .f32, .f16, .bf16, .q8Type0, .q5Type0, .q5Type1, .q4Type0, .q4Type1, .q6K, .q5K, .q4K, .q3K, .q2K, .iq4NL,
        .iq4XS,
    ]

    package let name: String = "embedded"
    package let modelIdentity: String
    package let contextLength: Int
    package let tokenizer: any Tokenizer
    package let instructions: InstructionSet

    private let transformer: Transformer
    private let layout: PageLayout
    private var sequences: [SequenceID: SequenceState] = [:]
    private var sketch: OutputSketch?
    private var sequencesMade: Int = 0
    /// The final states that the latest evaluation kept.
    private var outputs: [SequenceID: [[Float]]] = [:]

    /// Checks the file and reads its vocabulary. Throws `unsupportedModel` for what only llama.cpp runs.
    package init(_ file: GGUFFile, options: EngineOptions = EngineOptions(), instructions: InstructionSet? = nil) throws
    {
        self.instructions = instructions ?? InstructionSet.supported[0]
        let kernels = try self.instructions.requiredKernels()
        let weights = try Weights(file)
        tokenizer = try BytePairTokenizer(file)
        modelIdentity = "embedded-\(Self.stateVersion)-\(self.instructions)-\(file.identity)"
        contextLength = try options.contextLength(limit: weights.architecture.contextLength)
        layout = PageLayout(weights.architecture)
        transformer = try Transformer(weights: weights, kernels: kernels, threads: options.threadCount())
    }

    /// Throws what loading would for a file that it cannot run. It reads only the header.
    package static func check(_ file: GGUFFile) throws {
        let architecture = try Architecture(file)
        _ = try Tensors(file, slots: architecture.slots, headSize: architecture.headSize)
        try BytePairTokenizer.preTokenizer(of: file)
    }

    package var stateBytesPerToken: Int { layout.bytesPerToken }

    package var costOfExtraToken: Double { instructions == .avx512 ? 0.08 : 0.3 }

    package var sharedTokenCount: Int {
        let pages = sequences.values.flatMap(\.fullPages)
        return (pages.count - Set(pages).count) * PageLayout.tokens
    }

    /// Whether the output matrix is large enough that a smaller copy of it repays its file.
    package var gainsFromSketch: Bool {
        let output = transformer.weights.output
        return output.type == TensorType.q8Type0.rawValue && output.rows * output.row_bytes >= 64 << 20
    }

    /// A smaller copy of the output matrix, for the caller to store.
    package func makeSketch() -> Data? {
        OutputSketch.make(of: transformer.weights.output, kernels: transformer.kernels)
    }

    /// Finds the likeliest tokens through a stored sketch from now on.
    package func useSketch(_ bytes: UnsafeRawBufferPointer, in file: MappedFile) {
        sketch = OutputSketch(of: transformer.weights.output, bytes: bytes, in: file)
    }

    // MARK: Sequences

    package func makeSequence() -> SequenceID {
        sequencesMade += 1
        return SequenceID(rawValue: sequencesMade)
    }

    package func release(_ sequence: SequenceID) {
        sequences[sequence] = nil
        outputs[sequence] = nil
    }

    package func length(of sequence: SequenceID) -> Int { self[sequence].length }

    @discardableResult
    package func truncate(_ sequence: SequenceID, to length: Int) -> Int {
        self[sequence].truncate(to: length)
        return self[sequence].length
    }

    @discardableResult
    package func copyPrefix(of source: SequenceID, length: Int, to destination: SequenceID) -> Int {
        self[destination] = self[source]
        return truncate(destination, to: length)
    }

    package func exportPrefix(of sequence: SequenceID, length: Int) -> Data? {
        var prefix = self[sequence]
        prefix.truncate(to: length)
        return prefix.length == length ? prefix.exported : nil
    }

    @discardableResult
    package func importPrefix(_ state: UnsafeRawBufferPointer, into sequence: SequenceID) throws -> Int {
        sequences[sequence] = nil
        self[sequence] = try SequenceState(importing: state, layout: layout, contextLength: contextLength)
        return self[sequence].length
    }

    private subscript(sequence: SequenceID) -> SequenceState {
        get { sequences[sequence] ?? SequenceState(layout: layout) }
        set { sequences[sequence] = newValue }
    }

    // MARK: Evaluation

    package func evaluate(_ runs: [TokenRun], isCancelled: () -> Bool) throws {
        try validate(runs)
        outputs = [:]
        for batch in runs.batches(ofAtMost: Multiplier.capacity) {
            var segments: [Segment] = []
            for run in batch {
                // In place, or the last page would always seem to be shared.
                let pages = try sequences[run.sequence, default: SequenceState(layout: layout)].reserve(
                    run.tokens.count)
                segments.append(
                    Segment(
                        tokens: run.tokens, firstRow: segments.last?.rows.upperBound ?? 0,
                        firstPosition: length(of: run.sequence), outputCount: run.outputCount, pages: pages))
            }
            var states: ArraySlice<[Float]> = try transformer.forward(segments, isCancelled: isCancelled)[...]
            for run in batch {
                self[run.sequence].commit(run.tokens.count)
                outputs[run.sequence, default: []] += states.prefix(run.outputCount)
                states.removeFirst(run.outputCount)
            }
        }
    }

    package func logits(for queries: [LogitsQuery]) throws -> [Logits] {
        try validate(tokens: queries.flatMap { $0.candidates ?? [] })
        let states = try queries.map { try $0.output(in: outputs) }
        let whole: [Int] = queries.indices.filter { queries[$0].candidates == nil }
        let sketch = whole.allSatisfy { queries[$0].bestAmong != nil } ? sketch : nil
        var shared = transformer.scores(after: whole.map { states[$0] }, candidates: nil, by: sketch)[...]
        return zip(queries, states).map { query, state in
            guard sketch != nil || query.candidates != nil else { return Logits(shared.removeFirst()) }
            let candidates =
                query.candidates
                ?? OutputSketch.contenders(in: shared.removeFirst(), allowed: query.bestAmong ?? []) {
                    transformer.scores(after: [state], candidates: [$0])[0][0]
                }
            return Logits(transformer.scores(after: [state], candidates: candidates)[0], candidates: candidates)
        }
    }
}
