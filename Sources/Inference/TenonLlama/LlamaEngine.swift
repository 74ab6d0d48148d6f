#if Llama
    import FoundationEssentials
    import TenonEngine
    import TenonGGUF
    import TenonSupport

    /// The ``Engine`` protocol over libllama.
    ///
    /// The library allocates all of a context at once, so this starts with a small one and moves to a larger as needed.
    final class LlamaEngine: Engine {
        private typealias Slot = LlamaContext.Slot

        /// The recurrent state of a sequence when it was shorter.
        private typealias Bookmark = (length: Int, state: Data)

        /// How far before the end of a prompt its bookmark lies. The next prompt may spell that end differently.
        private static let bookmarkMargin: Int = 16
        private static let mostBookmarks: Int = 2

        let name: String = "llama"
        let modelIdentity: String
        let contextLength: Int
        let tokenizer: any Tokenizer

        private let model: LlamaModel
        private let threads: Int
        private var context: LlamaContext
        /// A sequence's number is its slot.
        private var live: Set<Slot> = []
        /// A recurrent state cannot be cut back, so it returns to one of these. The latest is last.
        private var bookmarks: [SequenceID: [Bookmark]] = [:]
        private var outputs: [SequenceID: [[Float]]] = [:]

        init(_ file: GGUFFile, options: EngineOptions) throws {
            // libllama aborts the process on some impossible sizes, so those that Tenon understands are refused first.
            _ = try Self.unlessUnsupported { try Architecture(file) }
            let own: BytePairTokenizer? = try Self.unlessUnsupported { try BytePairTokenizer(file) }
            threads = try options.threadCount()
            model = try LlamaModel(file)
            tokenizer = try own ?? LlamaTokenizer(model, file: file)
            modelIdentity = "llama-\(Backend.shared.stateFormat)-\(file.identity)"
            contextLength = try options.contextLength(limit: max(model.trainedContextLength, 1))
            context = try LlamaContext(model, capacity: 1024, slots: 4, threads: threads)
        }

        var stateBytesPerToken: Int { model.stateBytesPerToken }

        // MARK: Sequences

        func makeSequence() throws -> SequenceID {
            let slot: Slot = (0...).first { !live.contains($0) } ?? 0
            try makeRoom(slots: Int(slot) + 1)
            live.insert(slot)
            return SequenceID(rawValue: Int(slot))
        }

        func release(_ sequence: SequenceID) {
            truncate(sequence, to: 0)
            live.remove(sequence.slot)
            outputs[sequence] = nil
        }

        func length(of sequence: SequenceID) -> Int { context.length(of: sequence.slot) }

        @discardableResult
        func truncate(_ sequence: SequenceID, to length: Int) -> Int {
            bookmarks[sequence]?.removeAll { $0.length > length }
            if length < self.length(of: sequence), let bookmark = bookmarks[sequence]?.last {
                context.rewind(sequence.slot, to: bookmark.length, partialState: bookmark.state)
            } else {
                context.truncate(sequence.slot, to: length)
            }
            if self.length(of: sequence) == 0 { bookmarks[sequence] = nil }
            return self.length(of: sequence)
        }

        @discardableResult
        func copyPrefix(of source: SequenceID, length: Int, to destination: SequenceID) -> Int {
            if source != destination { context.copy(source.slot, to: destination.slot) }
            bookmarks[destination] = bookmarks[source]
            return truncate(destination, to: length)
        }

        /// The library's own format, after the number of tokens.
        func exportPrefix(of sequence: SequenceID, length: Int) throws -> Data? {
            let prefix = try makeSequence()
            defer { release(prefix) }
            guard copyPrefix(of: sequence, length: length, to: prefix) == length else { return nil }
            return withUnsafeBytes(of: length) { Data($0) } + context.state(of: prefix.slot)
        }

        @discardableResult
        func importPrefix(_ state: UnsafeRawBufferPointer, into sequence: SequenceID) throws -> Int {
            truncate(sequence, to: 0)
            let header = MemoryLayout<Int>.size
            guard state.count > header, case let count = state.loadUnaligned(as: Int.self),
                (0...contextLength).contains(count)
            else { throw TenonError(.invalidInput, "The saved state does not fit this model and its context.") }
            try makeRoom(tokens: count)
            try context.restore(UnsafeRawBufferPointer(rebasing: state[header...]), into: sequence.slot)
            return length(of: sequence)
        }

        // MARK: Evaluation

        func evaluate(_ runs: [TokenRun], isCancelled: () -> Bool) throws {
            try validate(runs)
            try makeRoom(tokens: runs.reduce(0) { $0 + $1.tokens.count })
            outputs = [:]
            guard model.isRecurrent else { return try append(runs, isCancelled: isCancelled) }
            let margin = Self.bookmarkMargin
            let starts = runs.filter { $0.tokens.count > margin }.map {
                TokenRun($0.tokens.dropLast(margin), in: $0.sequence, outputCount: max($0.outputCount - margin, 0))
            }
            try append(starts, isCancelled: isCancelled)
            for sequence in starts.map(\.sequence) {
                let bookmark = (length(of: sequence), context.state(of: sequence.slot, isPartial: true))
                bookmarks[sequence] = (bookmarks[sequence, default: []] + [bookmark]).suffix(Self.mostBookmarks)
            }
            try append(
                runs.map {
                    TokenRun($0.tokens.suffix(margin), in: $0.sequence, outputCount: min($0.outputCount, margin))
                },
                isCancelled: isCancelled)
        }

        private func append(_ runs: [TokenRun], isCancelled: () -> Bool) throws {
            for batch in runs.batches(ofAtMost: LlamaContext.batchSize) {
                if isCancelled() { throw CancellationError() }
                var rows = try context.decode(batch.map { ($0.sequence.slot, $0) }, isCancelled: isCancelled)[...]
                for run in batch {
                    outputs[run.sequence, default: []] += rows.prefix(run.outputCount)
                    rows.removeFirst(run.outputCount)
                }
            }
        }

        func logits(for queries: [LogitsQuery]) throws -> [Logits] {
            try queries.map { query in
                let all = try query.output(in: outputs)
                try validate(tokens: query.candidates ?? [])
                return Logits(query.candidates?.map { all[Int($0)] } ?? all, candidates: query.candidates)
            }
        }

        /// Shared prefixes count in full, since a move gives each sequence a copy of its own.
        private func makeRoom(tokens extra: Int = 0, slots: Int = 0) throws {
            let tokens = live.reduce(extra) { $0 + context.length(of: $1) }
            guard tokens > context.capacity || slots > context.slots else { return }
            let larger = try LlamaContext(
                model, capacity: max(context.capacity, (tokens + tokens / 2).roundedUp(toMultipleOf: 1024)),
                slots: slots > context.slots ? 2 * context.slots : context.slots, threads: threads)
            for slot in live where context.length(of: slot) > 0 {
                try context.state(of: slot).withUnsafeBytes { try larger.restore($0, into: slot) }
            }
            context = larger
        }

        private static func unlessUnsupported<Value>(_ read: () throws -> Value) throws -> Value? {
            do {
                return try read()
            } catch let error as TenonError where error.code == .unsupportedModel {
                return nil
            }
        }
    }

    extension SequenceID {
        fileprivate var slot: LlamaContext.Slot { LlamaContext.Slot(rawValue) }
    }
#endif
