import Dispatch
import Synchronization

/// Runs work that blocks on a thread outside the cooperative pool, and waits for its result.
package func offPool<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        // A queue of its own always gets a thread, where the global queues would wait for a free core.
        DispatchQueue(label: "tenon.blocking").async { continuation.resume(with: Result(catching: work)) }
    }
}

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
