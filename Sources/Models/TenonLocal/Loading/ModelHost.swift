import FoundationEssentials
import Synchronization
import TenonCPU
import TenonEngine
import TenonGGUF
import TenonHub
import TenonLlama
import TenonRemote
import TenonSupport

/// Finds and loads the model of one configuration, once for the whole process.
final class ModelHost: Sendable {
    /// What a model's file says about it.
    struct Summary: Sendable {
        let contextLength: Int?
        /// What the embedded engine would take for each token of a context, if it covers the model.
        let stateBytesPerToken: Int?
        let languages: [String]
        let canReason: Bool
        /// Whether its template shows another way to reason than between `<think>` tags.
        let hasReasoningSwitch: Bool
        let hasProjector: Bool

        init(_ file: GGUFFile) {
            let architecture = file.metadata["general.architecture"]?.string ?? ""
            contextLength = file.metadata["\(architecture).context_length"]?.integer
            stateBytesPerToken = (try? Architecture(file)).map {
                2 * $0.layers * $0.keyValueHeads * $0.headSize * MemoryLayout<UInt16>.size
            }
            languages = file.metadata["general.languages"]?.strings?.map { String(decoding: $0, as: UTF8.self) } ?? []
            canReason = (try? file.chatTemplate())?.contains(Reasoning.opener) ?? false
            hasReasoningSwitch = (try? file.chatTemplate())?.contains(/(?i)think|reasoning/) ?? false
            hasProjector = file.projector != nil
        }
    }

    private static let hosts = Mutex<[LocalLanguageModel.Configuration: ModelHost]>([:])

    let configuration: LocalLanguageModel.Configuration
    private let store: ModelStore
    private let knownSummary = Mutex<Summary?>(nil)
    private let knownPlan = Mutex<ModelPlan?>(nil)
    /// Whether the model was handed over loaded, and so has no file to plan by.
    private let isGiven: Bool
    private let loaded: Mutex<LoadedModel?>
    /// Held while loading, which takes too long to hold up those who only ask whether it is done.
    private let loading = Mutex(())

    init(_ configuration: LocalLanguageModel.Configuration, model: LoadedModel? = nil) {
        loaded = Mutex(model)
        isGiven = model != nil
        self.configuration = configuration
        store = ModelStore(home: configuration.folders)
    }

    static func shared(for configuration: LocalLanguageModel.Configuration) -> ModelHost {
        hosts.withLock { hosts in
            let host = hosts[configuration] ?? ModelHost(configuration)
            hosts[configuration] = host
            return host
        }
    }

    var installedFile: URL? { try? store.installedFile(for: configuration.model) }

    /// It is `nil` until the model is on this machine.
    var summary: Summary? {
        knownSummary.withLock { summary in
            summary = summary ?? installedFile.flatMap { try? Summary(GGUFFile($0)) }
            return summary
        }
    }

    /// The llama-server that takes every request, once that has been decided.
    var server: LlamaServer? { knownPlan.withLock { $0?.choice.engine == .llamaServer ? $0?.server : nil } }

    /// Whether it does, or the choice is still open.
    var mayUseServer: Bool { !isGiven && knownPlan.withLock { $0?.choice.engine ?? .llamaServer } == .llamaServer }

    /// A model that is still to be downloaded may turn out to see.
    var canSee: Bool {
        if let plan = knownPlan.withLock({ $0 }) { return plan.blindness == nil }
        return !isGiven
            && EngineChoice.blindness(hasProjector: summary?.hasProjector ?? true, under: configuration) == nil
    }

    var contextSize: Int {
        if let server { return server.contextSize }
        if let size = loaded.withLock({ $0?.contextSize }) { return size }
        let summary = summary
        let length = min(configuration.contextSize, summary?.contextLength ?? .max)
        // Too little is known of this model to promise more than any machine gives.
        guard length < Int32.max, let bytes = summary?.stateBytesPerToken else {
            return min(length, configuration.longestResponse)
        }
        return min(length, configuration.capacity(contextLength: length, bytesPerToken: bytes))
    }

    /// Each caller fetches for itself, under the store's lock, so cancelling one leaves the others unharmed.
    func plan(onEvent: @escaping @Sendable (LocalLanguageModel.LoadEvent) -> Void) async throws -> ModelPlan? {
        if let plan = knownPlan.withLock({ $0 }) { return plan }
        guard !isGiven else { return nil }
        try configuration.validate()
        let url = try await store.file(
            for: configuration.model, downloading: configuration.downloadsModel,
            admit: { [configuration] in _ = try await EngineChoice.of($0, under: configuration) },
            progress: { onEvent(.pulling($0)) })
        let plan = try await ModelPlan(url, configuration: configuration)
        return knownPlan.withLock { known in
            known = known ?? plan
            return known
        }
    }

    /// The model on an engine in this process.
    func model(onEvent: @escaping @Sendable (LocalLanguageModel.LoadEvent) -> Void) async throws -> LoadedModel {
        if let model = loaded.withLock({ $0 }) { return model }
        guard let plan = try await plan(onEvent: onEvent) else {
            throw TenonError(.modelNotFound, "The model '\(configuration.model)' was unloaded, and has no file.")
        }
        let (url, kind) = (plan.file, plan.choice.engine)
        return try await offPool { [self] in
            try loading.withLock { _ in
                if let model = loaded.withLock({ $0 }) { return model }
                let file = try GGUFFile(url)
                let options = EngineOptions(threads: configuration.threads, contextLength: configuration.contextSize)
                let engine: any Engine =
                    try kind == .llama ? Llama.load(file, options: options) : CPUEngine(file, options: options)
                let model = try LoadedModel(engine: engine, path: url.path, configuration: configuration)
                knownSummary.withLock { $0 = Summary(file) }
                loaded.withLock { $0 = model }
                onEvent(.loaded(file: url, engine: kind))
                return model
            }
        }
    }

    /// Lets the model go once its running requests have ended. The next request loads it again.
    func unload() {
        _ = loaded.withLock { $0.take() }
        knownPlan.withLock { $0 }?.server?.stop()
    }
}
