import FoundationEssentials
import TenonEngine
import TenonRemote
public import TenonSession

/// A quantized model that runs on this machine: in this process, or in a llama-server that it starts.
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

    /// Tool calling, guided generation and, unless the model's files rule them out, reasoning and images.
    public var capabilities: LanguageModelCapabilities {
        // llama-server knows more ways to reason than Tenon does.
        let reasons = host.summary.map { $0.canReason || ($0.hasReasoningSwitch && host.mayUseServer) } ?? true
        return LanguageModelCapabilities(
            [.toolCalling, .guidedGeneration] + (reasons ? [.reasoning] : []) + (host.canSee ? [.vision] : []))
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
    public func load() async throws {
        guard let (server, observer) = try await server() else {
            _ = try await loaded()
            return
        }
        try await server.start(observer: observer)
    }

    /// The length of the longest prompt that the model would read to continue these entries.
    public func tokenCount(for entries: [Transcript.Entry]) async throws -> Int {
        if let (server, observer) = try await server() {
            return try await server.tokenCount(for: .init(continuing: entries), observer: observer)
        }
        let assignment = Assignment(continuing: entries)
        return try await loaded().dialect.prompts(for: assignment).map(\.tokens.count).max() ?? 0
    }

    /// The number of tokens in a text alone, without the markers of a conversation.
    public func tokenCount(for text: String) async throws -> Int {
        if let (server, observer) = try await server() {
            return try await server.tokenCount(for: text, observer: observer)
        }
        return try await loaded().format.tokenizer.encode(text).count
    }

    /// Leaves in the disk cache what a conversation that starts with this transcript would otherwise wait for.
    ///
    /// A model on llama-server has no such cache, and is not started.
    package func fillDiskCache(for transcript: Transcript) async throws {
        guard try await server() == nil else { return }
        try await read(transcript)
        let model = try await loaded()
        let asksForFit = FirstRound.isDue(for: Assignment(continuing: transcript), in: model.format)
        for examples in [ChangeQuestion.examples] + (asksForFit ? [ToolFit.examples] : []) {
            try await Aside.read(examples: examples, using: Generator(model: model))
        }
    }

    /// Brings the prompts that would continue a transcript into the cache.
    func read(_ transcript: Transcript) async throws {
        let model = try await loaded()
        let generator = Generator(model: model)
        var assignment = Assignment(continuing: transcript)
        try await Shortlist(format: model.format).narrow(&assignment, using: generator)
        for prompt in try model.dialect.prompts(for: assignment) { try await generator.read(prompt) }
    }

    package func unload() { host.unload() }

    func plan() async throws -> ModelPlan? { try await host.plan(onEvent: onEvent) }

    func loaded() async throws -> LoadedModel { try await host.model(onEvent: onEvent) }

    /// The llama-server that continues a transcript, if one does, and what to tell of its start.
    func server(continuing transcript: Transcript = Transcript()) async throws -> (LlamaServer, LlamaServer.Observer)? {
        guard let plan = try await plan(), let server = try plan.server(continuing: transcript, onEvent: onEvent) else {
            return nil
        }
        let observer: LlamaServer.Observer = { [onEvent] progress in
            switch progress {
            case .waiting(let elapsed): onEvent(.starting(file: plan.file, elapsed: elapsed))
            case .ready: onEvent(.loaded(file: plan.file, engine: .llamaServer))
            }
        }
        return (server, observer)
    }
}

extension LocalLanguageModel: MaskedModel, TokenCountingModel {
    package func isMasked(continuing transcript: Transcript) async throws -> Bool {
        try await server(continuing: transcript) == nil
    }
}

extension LocalLanguageModel: CustomStringConvertible {
    /// The name that the model was given.
    public var description: String { configuration.model }
}
