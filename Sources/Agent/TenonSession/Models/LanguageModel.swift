import Synchronization

/// A model that a session can use. It is a description; its executor does the work.
public protocol LanguageModel: Sendable {
    /// What serves this model's requests.
    associatedtype Executor: LanguageModelExecutor where Executor.Model == Self

    /// What the model can do. A session refuses a request that needs anything else.
    var capabilities: LanguageModelCapabilities { get }

    /// Models with equal configurations share one executor.
    var executorConfiguration: Executor.Configuration { get }
}

/// Makes one model turn at a time. The session runs any tools that it calls, and asks again.
public protocol LanguageModelExecutor: Sendable {
    /// What tells one executor from another.
    associatedtype Configuration: Hashable, Sendable
    /// The model that it serves.
    associatedtype Model: LanguageModel

    /// Creates the executor for a configuration. This happens once in a process.
    init(configuration: Configuration) throws

    /// Starts, without waiting for it, work that will make a request with this beginning quicker.
    func prewarm(model: Model, transcript: Transcript)

    /// Generates a response or tool calls, and sends them to the channel as they come.
    func respond(
        to request: LanguageModelExecutorGenerationRequest, model: Model,
        streamingInto channel: LanguageModelExecutorGenerationChannel) async throws
}

extension LanguageModelExecutor {
    /// Does nothing.
    public func prewarm(model: Model, transcript: Transcript) {}
}

/// A local model, whose mode Tenon's own token mask enforces unless its engine is a server.
package protocol MaskedModel: LanguageModel {
    /// Whether the request that continues a transcript will have the mask, and so needs no final-answer tool.
    ///
    /// That depends on the model's file, so this fetches it.
    func isMasked(continuing transcript: Transcript) async throws -> Bool
}

/// A model that can count tokens exactly.
package protocol TokenCountingModel: LanguageModel {
    func tokenCount(for entries: [Transcript.Entry]) async throws -> Int
}

private struct ExecutorKey<Executor: LanguageModelExecutor>: Hashable, Sendable {
    let configuration: Executor.Configuration
}

private let executors = Mutex<[AnyHashable: any Sendable]>([:])

extension LanguageModel {
    package func respond(
        to request: LanguageModelExecutorGenerationRequest,
        streamingInto channel: LanguageModelExecutorGenerationChannel
    ) async throws {
        try await executor().respond(to: request, model: self, streamingInto: channel)
    }

    /// A failure is left for the first request to report.
    package func prewarm(_ transcript: Transcript) { try? executor().prewarm(model: self, transcript: transcript) }

    private func executor() throws -> Executor {
        let key = ExecutorKey<Executor>(configuration: executorConfiguration)
        return try executors.withLock { executors in
            if let executor = executors[key] as? Executor { return executor }
            let executor = try Executor(configuration: key.configuration)
            executors[key] = executor
            return executor
        }
    }
}
