extension Duration {
    /// The length of time in seconds.
    package var seconds: Double { self / .seconds(1) }

    /// The length, cut to what can be added to an instant. The clock traps on sums that overflow.
    package var clampedForClock: Duration { min(self, .seconds(Int32.max)) }
}

/// Runs `work` on a task of its own, and returns `nil` if the deadline comes first.
package func withDeadline<Value: Sendable>(
    _ deadline: ContinuousClock.Instant, _ work: @escaping @Sendable () async throws -> Value
) async throws -> Value? {
    try await Task(operation: work).value(by: deadline)
}

extension Task where Failure == any Error {
    /// The task's value, or `nil` if the deadline comes first.
    ///
    /// At the deadline, or when the caller is cancelled, the task is cancelled and not waited for. That is how a tool
    /// that ignores cancellation is abandoned, and why this cannot be a task group.
    package func value(by deadline: ContinuousClock.Instant) async throws -> Success? {
        let (results, finish) = AsyncStream<Result<Success, any Error>?>.makeStream()
        Task<Void, Never> { finish.yield(await result) }
        let timer = Task<Void, any Error> {
            try await Task<Never, Never>.sleep(until: deadline)
            finish.yield(nil)
        }
        defer {
            timer.cancel()
            cancel()
        }
        for await result in results {
            try Task<Never, Never>.checkCancellation()
            return try result?.get()
        }
        throw _Concurrency.CancellationError()
    }
}
