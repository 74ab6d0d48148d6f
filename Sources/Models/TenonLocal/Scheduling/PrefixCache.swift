import TenonEngine

/// Owns an engine's sequences. A finished one is kept, so that a later prompt is read only from where it differs.
///
/// Between owners, only whole stable prefixes are shared, so that no client can find out another's prompt piece by piece.
final class PrefixCache {
    /// A sequence and the tokens that it holds.
    final class Slot {
        let sequence: SequenceID
        fileprivate(set) var tokens: [Token] = []
        fileprivate(set) var isBusy: Bool = true
        /// The lengths at which to store the sequence on disk, shortest first.
        fileprivate var checkpoints: [Int] = []
        /// How many tokens its lease found in place, as far as its owner may know.
        fileprivate(set) var reportedLength: Int = 0
        fileprivate var owner: String?
        fileprivate var stableLengths: Set<Int> = []

        fileprivate init(_ sequence: SequenceID) { self.sequence = sequence }

        /// How much of this sequence a prompt may start from.
        fileprivate func usableLength(for prompt: TokenPrompt, tokens: ArraySlice<Token>, owner: String?) -> Int {
            let common = self.tokens.commonPrefixLength(with: tokens)
            guard owner != self.owner else { return common }
            return prompt.stableLengths.last { $0 <= common && stableLengths.contains($0) } ?? 0
        }
    }

    private static let maximumIdleSlots: Int = 8
    /// How many more idle ones are kept for each that is busy, since a request comes back to its other prompts.
    private static let idleSlotsPerBusyOne: Int = 2
    /// An idle sequence is taken over, rather than copied, when that loses no more than this many tokens.
    private static let expendableTail: Int = 16
    /// After this many stores, only a prefix that has been seen before is stored. A process that brings new tools
    /// with each request would otherwise spend its time writing files that nobody reads.
    private static let eagerStores: Int = 6

    /// The most tokens that all sequences together may hold. Those that they share count once.
    let capacity: Int

    private let engine: any Engine
    private let disk: DiskCache?
    /// The least recently used comes first.
    private var slots: [Slot] = []
    private var storeCount: Int = 0

    init(engine: any Engine, capacity: Int, disk: DiskCache?) {
        self.engine = engine
        self.disk = disk
        self.capacity = capacity
    }

    /// A sequence that holds as much of the start of `tokens` as is known, but never the last, whose scores are needed.
    func lease(for prompt: TokenPrompt, tokens: [Token], owner: String? = nil) throws -> Slot {
        let shared: [Int] = slots.map { $0.usableLength(for: prompt, tokens: tokens.dropLast(), owner: owner) }
        let length = shared.max() ?? 0
        let ownLength = zip(slots, shared).filter { $0.0.owner == owner }.map(\.1).max() ?? 0
        let sources: [Slot] = zip(slots, shared).filter { $1 == length && length > 0 }.map(\.0)
        let source = sources.min { $0.tokens.count < $1.tokens.count }
        let slot = try slot(holding: length, of: source, for: owner)
        slot.stableLengths = Set(prompt.stableLengths).union(source?.stableLengths.filter { $0 <= length } ?? [])
        slot.owner = owner
        slot.isBusy = true
        slot.checkpoints = []
        if let disk { consult(disk, about: prompt, for: slot) }
        slot.reportedLength = min(slot.tokens.count, owner == nil ? .max : ownLength)
        return slot
    }

    func release(_ slot: Slot) {
        slot.isBusy = false
        slots.removeAll { $0 === slot }
        slots.append(slot)
        let limit = Self.maximumIdleSlots + Self.idleSlotsPerBusyOne * slots.count(where: \.isBusy)
        while slots.count(where: { !$0.isBusy }) > limit, evict() {}
    }

    /// Evicts idle sequences until `count` more tokens fit, and says whether they do.
    func makeRoom(for count: Int, sparing spared: Slot? = nil) -> Bool {
        while slots.reduce(count, { $0 + $1.tokens.count }) - engine.sharedTokenCount > capacity {
            guard evict(sparing: spared) else { return false }
        }
        return true
    }

    /// Where reading must pause for the sequence to be stored. Some models' state can be exported only at its end.
    func nextCheckpoint(in slot: Slot) -> Int? { slot.checkpoints.first { $0 > slot.tokens.count } }

    /// Notes that `run` was evaluated, and takes back the part that `tokens` does not confirm.
    ///
    /// - Returns: Whether the engine could do that without losing more.
    func record(_ run: [Token], in slot: Slot, confirmedBy tokens: [Token]) -> Bool {
        let confirmed = slot.tokens.count + run.commonPrefixLength(with: tokens[slot.tokens.count...])
        slot.tokens += run
        cut(slot, to: confirmed)
        storeCheckpoints(of: slot)
        return slot.tokens.count == confirmed
    }

    /// Takes back what a failed or cancelled pass left behind.
    func discardUnrecordedTokens(of slot: Slot) { cut(slot, to: slot.tokens.count) }

    private func slot(holding length: Int, of source: Slot?, for owner: String?) throws -> Slot {
        let isExpendable =
            source.map { !$0.isBusy && $0.owner == owner && $0.tokens.count - length <= Self.expendableTail } ?? false
        let canCopy = !isExpendable && makeRoom(for: length, sparing: source)
        if let source, !source.isBusy, !canCopy {
            cut(source, to: length)
            return source
        }
        let slot = Slot(try engine.makeSequence())
        slots.append(slot)
        if let source, canCopy {
            let copied = engine.copyPrefix(of: source.sequence, length: length, to: slot.sequence)
            slot.tokens = Array(source.tokens[..<copied])
        }
        return slot
    }

    private func cut(_ slot: Slot, to length: Int) {
        guard engine.length(of: slot.sequence) > length else { return }
        slot.tokens.removeLast(slot.tokens.count - engine.truncate(slot.sequence, to: length))
    }

    private func evict(sparing spared: Slot? = nil) -> Bool {
        guard let index = slots.firstIndex(where: { !$0.isBusy && $0 !== spared }) else { return false }
        engine.release(slots.remove(at: index).sequence)
        return true
    }

    /// Restores the longest stable prefix that is on disk, and plans to store those that are not.
    private func consult(_ disk: DiskCache, about prompt: TokenPrompt, for slot: Slot) {
        let known = slot.tokens.count
        // A shorter prefix serves more prompts, so it must not be the first to go while a longer one is in use.
        for length in prompt.stableLengths.dropLast() {
            _ = disk.contains(DiskCache.Key(engine: engine, tokens: Array(prompt.tokens[..<length])))
        }
        for length in prompt.stableLengths.reversed() where length < prompt.tokens.count {
            let prefix = Array(prompt.tokens[..<length])
            let key = DiskCache.Key(engine: engine, tokens: prefix)
            if length <= known, disk.contains(key) { return }
            if length > known, makeRoom(for: length - known), restore(prefix, from: disk, under: key, into: slot) {
                return
            }
            if length <= known || storeCount < Self.eagerStores { slot.checkpoints.insert(length, at: 0) }
        }
    }

    private func restore(_ prefix: [Token], from disk: DiskCache, under key: DiskCache.Key, into slot: Slot) -> Bool {
        disk.read(key) { state in
            slot.tokens = []
            if (try? engine.importPrefix(state, into: slot.sequence)) == prefix.count { slot.tokens = prefix }
            discardUnrecordedTokens(of: slot)
            return !slot.tokens.isEmpty
        }
    }

    private func storeCheckpoints(of slot: Slot) {
        while let length = slot.checkpoints.first, length <= slot.tokens.count {
            slot.checkpoints.removeFirst()
            guard let state = try? engine.exportPrefix(of: slot.sequence, length: length) else { continue }
            disk?.store(state, under: DiskCache.Key(engine: engine, tokens: Array(slot.tokens[..<length])))
            storeCount += 1
        }
    }
}
