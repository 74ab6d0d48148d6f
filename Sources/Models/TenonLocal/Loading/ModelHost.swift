import FoundationEssentials
import Synchronization
import TenonEngine
import TenonGGUF
import TenonHub
import TenonSupport

/// Finds and loads the model of one configuration, once for the whole process.
final class ModelHost: Sendable {
    /// What a model's file says about it.
    struct Summary: Sendable {
        let contextLength: Int?
        let languages: [String]
        let canReason: Bool

        init(_ file: GGUFFile) {
            let architecture = file.metadata["general.architecture"]?.string ?? ""
            contextLength = file.metadata["\(architecture).context_length"]?.integer
            languages = file.metadata["general.languages"]?.strings?.map { String(decoding: $0, as: UTF8.self) } ?? []
            canReason = (try? file.chatTemplate())?.contains(Reasoning.opener) ?? false
        }
    }

    private static let hosts = Mutex<[LocalLanguageModel.Configuration: ModelHost]>([:])

    let configuration: LocalLanguageModel.Configuration
    private let store: ModelStore
    private let knownSummary = Mutex<Summary?>(nil)
    private let loaded: Mutex<LoadedModel?>
    /// Held while loading, which takes too long to hold up those who only ask whether it is done.
    private let loading = Mutex(())

    init(_ configuration: LocalLanguageModel.Configuration, model: LoadedModel? = nil) {
        loaded = Mutex(model)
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

    var contextSize: Int {
        loaded.withLock { $0?.contextSize } ?? min(configuration.contextSize, summary?.contextLength ?? .max)
    }

    /// Each caller fetches for itself, under the store's lock, so cancelling one leaves the others unharmed.
    func model(onEvent: @escaping @Sendable (LocalLanguageModel.LoadEvent) -> Void) async throws -> LoadedModel {
        if let model = loaded.withLock({ $0 }) { return model }
        try configuration.validate()
        let url = try await store.file(for: configuration.model, downloading: configuration.downloadsModel) {
            onEvent(.pulling($0))
        }
        return try await offPool { [self] in
            try loading.withLock { _ in
                if let model = loaded.withLock({ $0 }) { return model }
                let file = try GGUFFile(url)
                let options = EngineOptions(threads: configuration.threads, contextLength: configuration.contextSize)
                let (engine, kind) = try configuration.engine.load(file, options: options)
                let model = try LoadedModel(engine: engine, path: url.path, configuration: configuration)
                knownSummary.withLock { $0 = Summary(file) }
                loaded.withLock { $0 = model }
                onEvent(.loaded(file: url, engine: kind))
                return model
            }
        }
    }

    /// Lets the model go once its running requests have ended. The next request loads it again.
    func unload() { _ = loaded.withLock { $0.take() } }
}
