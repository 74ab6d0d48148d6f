package import TenonSupport

/// What a user may set when an engine loads a model.
package struct EngineOptions: Hashable, Sendable {
    private static let threadLimit: Int = 1024

    /// How many threads compute, or `nil` for one on each core that this process may use.
    package var threads: Int?

    /// The most tokens in one sequence, or `nil` for the engine's choice. The model's own limit caps it.
    package var contextLength: Int?

    package init(threads: Int? = nil, contextLength: Int? = nil) {
        self.threads = threads
        self.contextLength = contextLength
    }

    package func threadCount() throws(TenonError) -> Int {
        guard let threads else { return Machine.current.usableCores }
        guard (1...Self.threadLimit).contains(threads) else {
            throw TenonError(.invalidInput, "Cannot run on \(threads) threads. Choose 1 to \(Self.threadLimit).")
        }
        return threads
    }

    /// The context to run with, for a model that was trained on `limit` tokens.
    package func contextLength(limit: Int, default fallback: Int = .max) throws(TenonError) -> Int {
        if let contextLength, contextLength < 1 {
            throw TenonError(.invalidInput, "A context cannot hold \(contextLength) tokens. Choose 1 to \(limit).")
        }
        return min(contextLength ?? fallback, limit)
    }
}
