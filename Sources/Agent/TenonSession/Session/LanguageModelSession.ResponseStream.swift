import Synchronization
public import TenonSDK

extension LanguageModelSession {
    /// An answer as it is generated. Each snapshot holds all of it so far.
    ///
    /// Dropping the stream stops the turn and keeps the answer so far. Cancelling the task that reads it undoes the turn.
    public struct ResponseStream<Content: Generable>: AsyncSequence, Sendable {
        /// The answer so far.
        public struct Snapshot {
            /// The parts of the answer that have been generated.
            public let content: Content.PartiallyGenerated
            /// The same, before it was read as `Content`.
            public let rawContent: GeneratedContent
            /// The entries that have followed the prompt.
            public let transcriptEntries: ArraySlice<Transcript.Entry>
            /// The tokens that the turn has consumed.
            public let usage: Usage
        }

        /// Reads a stream's snapshots.
        public struct AsyncIterator: AsyncIteratorProtocol {
            fileprivate let turn: StreamedTurn
            fileprivate var updates: AsyncStream<Turn.Progress>.Iterator
            fileprivate var previous: GeneratedContent?

            /// The next snapshot that differs from the last, or `nil` at the end.
            public mutating func next(isolation: isolated (any Actor)?) async throws -> Snapshot? {
                while let progress = await updates.next(isolation: isolation) {
                    guard let raw = try? progress.content(for: turn.prompt, id: turn.id), raw != previous,
                        let content = try? Content.PartiallyGenerated(raw)
                    else { continue }
                    previous = raw
                    return Snapshot(
                        content: content, rawContent: raw, transcriptEntries: progress.entries[...],
                        usage: progress.usage)
                }
                _ = try await turn.outcome()
                return nil
            }
        }

        private let turn: StreamedTurn

        init(_ session: LanguageModelSession, answering prompt: Transcript.Prompt) {
            turn = StreamedTurn(session: session, prompt: prompt) { _ = try Content($0) }
        }

        /// Iterates over the snapshots, once.
        public func makeAsyncIterator() -> AsyncIterator {
            AsyncIterator(turn: turn, updates: turn.updates.makeAsyncIterator())
        }

        /// Waits for the whole answer, whether or not the snapshots were read.
        public nonisolated(nonsending) func collect() async throws -> Response<Content> {
            try Response(await turn.outcome(), prompt: turn.prompt, id: turn.id)
        }
    }
}

extension LanguageModelSession.ResponseStream.Snapshot: Sendable where Content.PartiallyGenerated: Sendable {}

/// A turn on a task of its own, which stops when nothing refers to it any more.
private final class StreamedTurn: Sendable {
    private final class Partial: Sendable {
        let state = Mutex<(text: String, isWanted: Bool)>(("", false))
    }

    let prompt: Transcript.Prompt
    let id = GenerationID()
    let updates: AsyncStream<Turn.Progress>
    private let task: Task<Turn.Progress, any Error>
    private let partial = Partial()

    init(
        session: LanguageModelSession, prompt: Transcript.Prompt,
        check: @escaping @Sendable (GeneratedContent) throws -> Void
    ) {
        // Snapshots are cumulative, so a slow reader loses nothing by missing old ones.
        let (updates, sink) = AsyncStream<Turn.Progress>.makeStream(bufferingPolicy: .bufferingNewest(256))
        let claim = Result { try session.claim() }
        self.prompt = prompt
        self.updates = updates
        task = Task { [partial, id] in
            defer { sink.finish() }
            let outcome: Turn.Progress = try await session.run(
                prompt, under: claim.get(),
                observer: { progress in
                    partial.state.withLock { $0.text = progress.text }
                    sink.yield(progress)
                },
                salvage: {
                    partial.state.withLock {
                        $0.isWanted && !$0.text.isEmpty ? .response(.init(segments: .init(text: $0.text))) : nil
                    }
                },
                reading: { progress in
                    try check(progress.content(for: prompt, id: id))
                    return progress
                })
            sink.yield(outcome)
            return outcome
        }
    }

    deinit {
        partial.state.withLock { $0.isWanted = true }
        task.cancel()
    }

    func outcome() async throws -> Turn.Progress {
        defer { withExtendedLifetime(self) {} }
        return try await withTaskCancellationHandler {
            try await task.value
        } onCancel: {
            task.cancel()
        }
    }
}
