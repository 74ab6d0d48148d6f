import Synchronization

/// Carries what a model generates to the session, as it is generated.
public struct LanguageModelExecutorGenerationChannel: Sendable, AsyncSequence {
    /// Counts the events that have been sent and not yet taken.
    final class Backlog: Sendable {
        private let count = Atomic<Int>(0)

        /// Whether the reader is far behind, as with a server that floods it.
        var isLong: Bool { count.load(ordering: .relaxed) > 1024 }

        func add(_ amount: Int) { count.add(amount, ordering: .relaxed) }
    }

    /// Only a reader that counts what it takes has one.
    let backlog: Backlog?
    private let stream: AsyncStream<Event>
    private let continuation: AsyncStream<Event>.Continuation

    /// Creates an open channel.
    public init() { self.init(backlog: nil) }

    init(backlog: Backlog?) {
        self.backlog = backlog
        (stream, continuation) = AsyncStream.makeStream()
    }

    /// Sends an event.
    public func send(_ event: Event) async { post(event) }

    /// Sends an event from a thread that cannot wait.
    package func post(_ event: Event) {
        backlog?.add(1)
        continuation.yield(event)
    }

    /// Lets a reader that is far behind catch up.
    package func waitForReader() async throws {
        while backlog?.isLong == true { try await Task.sleep(for: .milliseconds(1)) }
    }

    /// Ends the sequence of events.
    public func finish() { continuation.finish() }

    /// Iterates over the events.
    public func makeAsyncIterator() -> AsyncStream<Event>.Iterator { stream.makeAsyncIterator() }
}
