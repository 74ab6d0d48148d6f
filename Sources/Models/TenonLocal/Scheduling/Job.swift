import Synchronization
import TenonEngine

/// A generation in the scheduler's hands. Only ``isOver`` is touched from outside the scheduler's thread.
final class Job: @unchecked Sendable {
    /// A generation's part of one forward pass.
    struct Share {
        let run: TokenRun
        /// Absent while the prompt is still being read.
        var proposal: Decoder.Proposal?

        var queries: [LogitsQuery] { proposal?.queries(in: run.sequence) ?? [] }
    }

    private(set) var decoder: Decoder
    private let updates: AsyncThrowingStream<Generation.Update, any Error>.Continuation
    private let hasEnded = Atomic<Bool>(false)
    private var hasStarted: Bool = false
    private var work = Generation.Work()

    /// Whether the generation has finished, failed or lost its reader.
    var isOver: Bool { hasEnded.load(ordering: .relaxed) }

    init(_ decoder: Decoder, updates: AsyncThrowingStream<Generation.Update, any Error>.Continuation) {
        self.decoder = decoder
        self.updates = updates
        updates.onTermination = { [weak self] _ in self?.hasEnded.store(true, ordering: .relaxed) }
    }

    func start(cachedTokens: Int) {
        if !hasStarted { work.cachedTokens = min(cachedTokens, decoder.prompt.tokens.count) }
        hasStarted = true
    }

    /// The tokens that are certain but not yet evaluated.
    func unread(in slot: PrefixCache.Slot) -> ArraySlice<Token> { decoder.tokens[slot.tokens.count...] }

    /// What to evaluate next: at most `batch` certain tokens, never past position `pause`, and then a draft.
    func share(in slot: PrefixCache.Slot, batch: Int, pause: Int?, leastDraftChance: Double) -> Share {
        let unread: ArraySlice<Token> = unread(in: slot)
        let certain: [Token] = Array(unread.prefix(min(batch, (pause ?? .max) - slot.tokens.count)))
        guard certain.count == unread.count, !decoder.isDone else {
            return Share(run: TokenRun(certain, in: slot.sequence, outputCount: 0))
        }
        let proposal = decoder.propose(leastChance: leastDraftChance)
        let run = TokenRun(certain + proposal.draft, in: slot.sequence, outputCount: proposal.draft.count + 1)
        return Share(run: run, proposal: proposal)
    }

    func advance(by share: Share, scores: [Logits]) {
        work.forwardPasses += 1
        guard let proposal = share.proposal else { return }
        do {
            try decoder.accept(proposal, scores: scores)
        } catch {
            finish(throwing: error)
        }
    }

    /// The last tokens of an output need no pass, since nothing is chosen after them.
    func report(hasReadPrompt: Bool) {
        var update = decoder.takeUpdate()
        update.work += work
        work = Generation.Work()
        updates.yield(update)
        if decoder.isDone, hasReadPrompt { finish() }
    }

    func finish(throwing error: (any Error)? = nil) {
        hasEnded.store(true, ordering: .relaxed)
        updates.finish(throwing: error)
    }
}
