/// Carries what a model generates to the session, as it is generated.
public struct LanguageModelExecutorGenerationChannel: Sendable, AsyncSequence {
    private let stream: AsyncStream<Event>
    private let continuation: AsyncStream<Event>.Continuation

    /// Creates an open channel.
    public init() { (stream, continuation) = AsyncStream.makeStream() }

    /// Sends an event.
    public func send(_ event: Event) async { continuation.yield(event) }

    /// Sends an event from a thread that cannot wait.
    package func post(_ event: Event) { continuation.yield(event) }

    /// Ends the sequence of events.
    public func finish() { continuation.finish() }

    /// Iterates over the events.
    public func makeAsyncIterator() -> AsyncStream<Event>.Iterator { stream.makeAsyncIterator() }
}
