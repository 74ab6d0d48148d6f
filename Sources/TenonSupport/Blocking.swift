import Dispatch

/// Runs work that blocks on a thread outside the cooperative pool, and waits for its result.
package func offPool<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        // A queue of its own always gets a thread, where the global queues would wait for a free core.
        DispatchQueue(label: "tenon.blocking").async { continuation.resume(with: Result(catching: work)) }
    }
}
