import Synchronization

/// Tells blocking work, which runs outside any task, that the task that waits for it was cancelled.
package final class Cancellation: Sendable {
    fileprivate let isRequested = Atomic<Bool>(false)

    package func check() throws(CancellationError) {
        if isRequested.load(ordering: .relaxed) { throw CancellationError() }
    }
}

/// Runs long work that blocks outside the cooperative pool, and lets it see when the calling task is cancelled.
package func offPoolCancellable<Value: Sendable>(_ work: @escaping @Sendable (Cancellation) throws -> Value)
    async throws -> Value
{
    let cancellation = Cancellation()
    return try await withTaskCancellationHandler {
        try await offPool { try work(cancellation) }
    } onCancel: {
        cancellation.isRequested.store(true, ordering: .relaxed)
    }
}
