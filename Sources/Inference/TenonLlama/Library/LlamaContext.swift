#if Llama
    import CLlama
    import FoundationEssentials
    import TenonEngine
    import TenonGGUF
    import TenonSupport

    /// A `llama_context`: room for a fixed number of tokens, which a fixed number of slots share.
    final class LlamaContext {
        typealias Slot = llama_seq_id

        /// The most tokens in one call of ``decode(_:isCancelled:)``.
        static let batchSize: Int = 256

        let capacity: Int
        let slots: Int
        private let model: LlamaModel
        private let pointer: OpaquePointer

        private var memory: llama_memory_t? { llama_get_memory(pointer) }

        init(_ model: LlamaModel, capacity: Int, slots: Int, threads: Int) throws {
            var parameters = llama_context_default_params()
            parameters.n_ctx = UInt32(clamping: capacity)
            parameters.n_seq_max = UInt32(slots)
            parameters.n_batch = UInt32(Self.batchSize)
            parameters.n_ubatch = UInt32(Self.batchSize)
            parameters.n_threads = Int32(threads)
            parameters.n_threads_batch = Int32(threads)
            parameters.kv_unified = true
            parameters.swa_full = true
            parameters.no_perf = true
            let (made, cause) = Backend.shared.calling { llama_init_from_model(model.pointer, parameters) }
            guard let made else {
                throw TenonError(
                    .limitExceeded,
                    "llama.cpp has no room for \(capacity) tokens in \(slots) sequences: \(cause). Use a shorter context."
                )
            }
            self.model = model
            self.capacity = capacity
            self.slots = slots
            pointer = made
        }

        deinit { llama_free(pointer) }

        func length(of slot: Slot) -> Int { Int(llama_memory_seq_pos_max(memory, slot)) + 1 }

        /// Keeps the first `length` tokens or, if the state that they need is gone, none.
        func truncate(_ slot: Slot, to length: Int) {
            guard length < self.length(of: slot) else { return }
            let oldestNeeded = model.window > 0 ? max(0, length - model.window) : 0
            let isWhole = length > 0 && llama_memory_seq_pos_min(memory, slot) <= oldestNeeded
            if !isWhole || !llama_memory_seq_rm(memory, slot, llama_pos(length), -1) {
                llama_memory_seq_rm(memory, slot, -1, -1)
            }
        }

        func copy(_ source: Slot, to destination: Slot) {
            truncate(destination, to: 0)
            llama_memory_seq_cp(memory, source, destination, -1, -1)
        }

        /// The whole state, or only the part that cannot be cut back.
        func state(of slot: Slot, isPartial: Bool = false) -> Data {
            let flags = Self.flags(isPartial: isPartial)
            var data = Data(count: llama_state_seq_get_size_ext(pointer, slot, flags))
            let size = data.withUnsafeMutableBytes {
                llama_state_seq_get_data_ext(
                    pointer, $0.assumingMemoryBound(to: UInt8.self).baseAddress, $0.count, slot, flags)
            }
            return data.prefix(size)
        }

        func restore(_ state: UnsafeRawBufferPointer, into slot: Slot, isPartial: Bool = false) throws {
            let (size, cause) = Backend.shared.calling {
                llama_state_seq_set_data_ext(
                    pointer, state.assumingMemoryBound(to: UInt8.self).baseAddress, state.count, slot,
                    Self.flags(isPartial: isPartial))
            }
            guard size == 0 else { return }
            truncate(slot, to: 0)
            throw TenonError(.invalidInput, "llama.cpp cannot restore the saved state: \(cause).")
        }

        /// Appends each run to its slot, and returns the logits of all their outputs, in order.
        func decode(_ runs: [(slot: Slot, run: TokenRun)], isCancelled: () -> Bool) throws -> [[Float]] {
            var batch = llama_batch_init(Int32(Self.batchSize), 0, 1)
            defer { llama_batch_free(batch) }
            var outputs: [Int32] = []
            for (slot, run) in runs {
                let start = length(of: slot)
                for (offset, token) in run.tokens.enumerated() {
                    let row = Int(batch.n_tokens)
                    let isOutput = offset >= run.tokens.count - run.outputCount
                    (batch.token[row], batch.pos[row], batch.logits[row]) = (
                        token, llama_pos(start + offset), isOutput ? 1 : 0
                    )
                    batch.n_seq_id[row] = 1
                    batch.seq_id[row]?.pointee = slot
                    if isOutput { outputs.append(batch.n_tokens) }
                    batch.n_tokens += 1
                }
            }
            let (status, cause) = Backend.shared.calling { interruptibly(isCancelled) { llama_decode(pointer, batch) } }
            if status == 2 { throw CancellationError() }
            let count = Int(llama_vocab_n_tokens(model.vocabulary))
            let failure = TenonError(.invalidModel, "llama.cpp failed to run the model: \(cause).")
            guard status == 0 else { throw failure }
            return try outputs.map { row in
                guard let scores = llama_get_logits_ith(pointer, row) else { throw failure }
                return Array(UnsafeBufferPointer(start: scores, count: count))
            }
        }

        /// Takes a slot back to when it held `length` tokens and had that partial state. If that fails, it is empty.
        func rewind(_ slot: Slot, to length: Int, partialState: Data) {
            guard (try? partialState.withUnsafeBytes { try restore($0, into: slot, isPartial: true) }) != nil,
                llama_memory_seq_rm(memory, slot, llama_pos(length), -1)
            else { return truncate(slot, to: 0) }
        }

        private static func flags(isPartial: Bool) -> llama_state_seq_flags {
            isPartial ? llama_state_seq_flags(LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY) : 0
        }

        /// The library polls on the calling thread. A recurrent state cannot be taken back, so its passes run to their end.
        private func interruptibly(_ isCancelled: () -> Bool, _ call: () -> Int32) -> Int32 {
            guard !model.isRecurrent else { return call() }
            return withoutActuallyEscaping(isCancelled) { isCancelled in
                var poll: () -> Bool = isCancelled
                return withUnsafeMutablePointer(to: &poll) { poll in
                    llama_set_abort_callback(
                        pointer, { $0?.assumingMemoryBound(to: (() -> Bool).self).pointee() ?? false }, poll)
                    defer { llama_set_abort_callback(pointer, nil, nil) }
                    return call()
                }
            }
        }
    }
#endif
