public import FoundationEssentials
import Synchronization
import TenonCPU
import TenonEngine
import TenonGGUF
public import TenonHub
public import TenonSDK
import TenonSupport

/// An embedding model that runs in this process, on the embedded engine.
///
/// ```swift
/// let vectors = try await LocalEmbeddingModel().embed(["The ferry leaves at nine.", "Wann fährt das Schiff?"]).vectors
/// let likeness = zip(vectors[0], vectors[1]).map(*).reduce(0, +)
/// ```
///
/// It is loaded on first use, and downloaded first if need be. Requests take turns.
public final class LocalEmbeddingModel: EmbeddingModel {
    /// The alias of the model that is used when none is named.
    public static let defaultModel: String = ModelStore.embeddingModel

    private let model: String
    private let store: ModelStore
    private let options: EngineOptions
    private let downloadsModel: Bool
    private let onProgress: @Sendable (PullProgress) -> Void
    private let turns = CallGate(capacity: 1)
    private let loaded = Mutex<CPUEmbedder?>(nil)

    /// Describes a model, without loading it.
    ///
    /// - Parameters:
    ///   - model: An alias, a hub repository, a folder or a `.gguf` file.
    ///   - threads: How many compute. By default there is one for each core that the process may use.
    ///   - downloadsModel: Whether a model that is not on this machine is downloaded.
    ///   - home: The folder for models. By default it is `TENON_HOME`, or else the XDG folders.
    ///   - onProgress: Follows the download.
    public init(
        _ model: String = defaultModel, threads: Int? = nil, downloadsModel: Bool = true, home: URL? = nil,
        onProgress: @escaping @Sendable (PullProgress) -> Void = { _ in }
    ) {
        self.model = model
        self.downloadsModel = downloadsModel
        self.onProgress = onProgress
        store = ModelStore(home: home.map(Home.init(root:)) ?? Home())
        options = EngineOptions(threads: threads)
    }

    /// Whether the model is on this machine, so that using it needs no network.
    public var isDownloaded: Bool { (try? store.installedFile(for: model)) != nil }

    /// Gives one vector for each text. All of a long text counts, though a paragraph is what the model does best.
    public func embed(_ texts: [String]) async throws -> Embeddings { try await embedCounting(texts).embeddings }

    package var name: String { model }

    /// Frees the model's memory until the next request.
    package func unload() async {
        guard (try? await turns.enter()) != nil else { return }
        loaded.withLock { $0 = nil }
        turns.leave()
    }

    package func embedCounting(_ texts: [String]) async throws -> (embeddings: Embeddings, tokenCount: Int) {
        try await turns.enter()
        defer { turns.leave() }
        if loaded.withLock({ $0 == nil }) {
            let url = try await store.file(for: model, downloading: downloadsModel, progress: onProgress)
            try await offPool { [self] in try loaded.withLock { $0 = try CPUEmbedder(GGUFFile(url), options: options) }
            }
        }
        return try await offPoolCancellable { [self] cancellation in
            try loaded.withLock { embedder in
                guard let embedder else { preconditionFailure("A model is unloaded only between turns.") }
                let tokens = texts.map(embedder.tokenizer.encode)
                let vectors = try embedder.vectors(of: tokens) { try cancellation.check() }
                return (Embeddings(model: embedder.model, vectors: vectors), tokens.joined().count)
            }
        }
    }
}
