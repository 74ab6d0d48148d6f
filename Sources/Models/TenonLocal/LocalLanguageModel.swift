import TenonEngine
public import TenonSession

/// A quantized model that runs in this process.
///
/// It is loaded on first use, and downloaded first if need be. Values with equal configurations share one loaded
/// model, its forward passes and its cache of prompts, so any number of sessions can use it at once.
/// Each distinct configuration stays loaded until the process ends.
public struct LocalLanguageModel: LanguageModel {
    /// Which model this is, and how it runs.
    public var configuration: Configuration { host.configuration }

    private let host: ModelHost
    private let onEvent: @Sendable (LoadEvent) -> Void

    /// Names a model by an alias, a hub repository, a folder or a `.gguf` file.
    public init(_ model: String = Configuration.defaultModel) { self.init(configuration: Configuration(model: model)) }

    /// Describes a model, with a closure that follows its download and loading.
    public init(configuration: Configuration, onEvent: @escaping @Sendable (LoadEvent) -> Void = { _ in }) {
        self.init(host: .shared(for: configuration), onEvent: onEvent)
    }

    init(host: ModelHost, onEvent: @escaping @Sendable (LoadEvent) -> Void = { _ in }) {
        self.host = host
        self.onEvent = onEvent
    }

    /// Tool calling, guided generation and, unless the model's file rules it out, reasoning.
    public var capabilities: LanguageModelCapabilities {
        let reasons = host.summary?.canReason ?? true
        return LanguageModelCapabilities([.toolCalling, .guidedGeneration] + (reasons ? [.reasoning] : []))
    }

    /// The configuration.
    public var executorConfiguration: Configuration { configuration }

    /// Whether the model is on this machine, so that using it needs no network.
    public var isDownloaded: Bool { host.installedFile != nil }

    /// The most tokens that a prompt and its response may have together.
    public var contextSize: Int { host.contextSize }

    /// The ISO 639 codes of the languages that the model's file lists. It is empty when they are not known.
    public var languages: [String] { host.summary?.languages ?? [] }

    /// Downloads and loads the model now, rather than at the first request.
    public func load() async throws { _ = try await loaded() }

    /// The length of the longest prompt that the model would read to continue these entries.
    public func tokenCount(for entries: [Transcript.Entry]) async throws -> Int {
        let assignment = Assignment(continuing: entries)
        return try await loaded().dialect.prompts(for: assignment).map(\.tokens.count).max() ?? 0
    }

    /// The number of tokens in a text alone, without the markers of a conversation.
    public func tokenCount(for text: String) async throws -> Int {
        try await loaded().format.tokenizer.encode(text).count
    }

    package func unload() { host.unload() }

    func loaded() async throws -> LoadedModel { try await host.model(onEvent: onEvent) }
}

extension LocalLanguageModel: MaskedModel, TokenCountingModel {}

extension LocalLanguageModel: CustomStringConvertible {
    /// The name that the model was given.
    public var description: String { configuration.model }
}
