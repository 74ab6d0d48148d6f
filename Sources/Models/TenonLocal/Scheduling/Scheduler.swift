import Dispatch
import Synchronization
import TenonEngine

/// Runs every generation of one model on one thread, so that they share forward passes and the prefix cache.
///
/// All but the inbox is confined to that thread.
final class Scheduler: @unchecked Sendable {
    /// The most prompt tokens in a pass, and the most while others wait on that pass for their next token.
    private static let promptBatch: (alone: Int, shared: Int) = (512, 32)
    /// How likely a draft must be to be worth its place in a pass that is shared anyway.
    private static let leastSharedChance: Double = 0.6

    private let engine: any Engine
    private let tokenizer: any Tokenizer
    private let cache: PrefixCache
    private let concurrency: Int
    private let drafter: Drafter
    private let queue = DispatchQueue(label: "tenon.engine")
    private let inbox = Mutex<[Job]>([])
    private var waiting: [Job] = []
    private var running: [(job: Job, slot: PrefixCache.Slot)] = []
    private var drafts: Bool

    init(
        engine: any Engine, capacity: Int, concurrency: Int, disk: DiskCache?, habits: String = "", drafts: Bool = true
    ) {
        self.engine = engine
        self.concurrency = concurrency
        self.drafts = drafts
        tokenizer = engine.tokenizer
        drafter = Drafter(habits: tokenizer.encode(habits))
        cache = PrefixCache(engine: engine, capacity: capacity, disk: disk)
    }

    /// Starts a generation. It stops when the stream is dropped or its reader is cancelled.
    func run(_ generation: Generation) -> AsyncThrowingStream<Generation.Update, any Error> {
        AsyncThrowingStream { continuation in
            let job = Job(Decoder(generation, tokenizer: tokenizer, drafter: drafter), updates: continuation)
            inbox.withLock { $0.append(job) }
            queue.async { self.drain() }
        }
    }

    private func drain() {
        while true {
            waiting += inbox.withLock { inbox in
                defer { inbox = [] }
                return inbox
            }
            retire { $0.job.isOver }
            admit()
            guard !running.isEmpty else { return }
            do {
                try step()
            } catch {
                for (job, _) in running { job.finish(throwing: error) }
            }
        }
    }

    private func retire(where isRetired: ((job: Job, slot: PrefixCache.Slot)) -> Bool) {
        for entry in running where isRetired(entry) { cache.release(entry.slot) }
        running.removeAll { !$0.slot.isBusy }
    }

    /// Long prompts are read one at a time. That is no slower, and the next may find its prefix already there.
    private func admit() {
        waiting.removeAll(where: \.isOver)
        while let job = waiting.first, running.count < concurrency,
            running.allSatisfy({ $0.job.unread(in: $0.slot).count <= Self.promptBatch.shared })
        {
            let needed = running.reduce(job.decoder.tokens.count) { $0 + $1.job.decoder.tokens.count }
            guard running.isEmpty || needed + Self.promptBatch.alone <= cache.capacity else { return }
            waiting.removeFirst()
            do {
                let slot = try cache.lease(
                    for: job.decoder.prompt, tokens: job.decoder.tokens, owner: job.decoder.owner)
                job.start(cachedTokens: slot.reportedLength)
                running.append((job, slot))
            } catch {
                job.finish(throwing: error)
            }
        }
    }

    /// One forward pass, with a share for each running generation.
    private func step() throws {
        let isShared = running.count > 1
        let leastChance = isShared ? Self.leastSharedChance : engine.costOfExtraToken
        let shares: [Job.Share] = running.map { job, slot in
            job.share(
                in: slot, batch: isShared ? Self.promptBatch.shared : Self.promptBatch.alone,
                pause: cache.nextCheckpoint(in: slot), leastDraftChance: drafts ? leastChance : .infinity)
        }
        if !cache.makeRoom(for: shares.reduce(0) { $0 + $1.run.tokens.count }), isShared { return preempt() }

        defer { for (_, slot) in running { cache.discardUnrecordedTokens(of: slot) } }
        try engine.evaluate(shares.map(\.run)) { running.allSatisfy(\.job.isOver) }
        var scores: ArraySlice<Logits> = try engine.logits(for: shares.flatMap(\.queries))[...]
        for ((job, slot), share) in zip(running, shares) {
            let own: [Logits] = Array(scores.prefix(share.proposal?.choices.count ?? 0))
            scores.removeFirst(own.count)
            job.advance(by: share, scores: own)
            // A draft is of no use where taking one back means reading the prompt again.
            if !cache.record(share.run.tokens, in: slot, confirmedBy: job.decoder.tokens) { drafts = false }
            job.report(hasReadPrompt: share.proposal != nil || slot.tokens.count >= job.decoder.prompt.tokens.count)
        }
    }

    /// Sends the newest generation back to the queue, to make room for the others. It resumes where it was.
    private func preempt() {
        guard let newest = running.last?.job else { return }
        retire { $0.job === newest }
        waiting.insert(newest, at: 0)
    }
}
