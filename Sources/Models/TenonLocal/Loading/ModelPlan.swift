import FoundationEssentials
import Synchronization
import TenonEngine
import TenonGGUF
import TenonHub
import TenonRemote
import TenonSession

/// How a model that is on this machine is run: by which engine, and with which llama-server where that has a part.
final class ModelPlan: Sendable {
    /// llama-server takes the memory for all of its context at once.
    private static let defaultServerContext: Int = 16_384

    let file: URL
    let needs: ModelNeeds
    let choice: EngineChoice
    /// Why the model cannot be shown an image, if that is so.
    let blindness: String?
    /// It serves every request if it is the choice, and otherwise those with an image. It starts on first use.
    let server: LlamaServer?

    private let isAnnounced = Atomic<Bool>(false)
    private let isAnnouncedForImages = Atomic<Bool>(false)

    init(_ url: URL, configuration: LocalLanguageModel.Configuration) async throws {
        let (file, needs, projector) = try await offPool {
            let file = try GGUFFile(url)
            return (file, try ModelNeeds(file), file.projector)
        }
        self.file = url
        self.needs = needs
        choice = try await EngineChoice.of(needs, under: configuration)
        blindness = EngineChoice.blindness(hasProjector: projector != nil, under: configuration)
        guard choice.engine == .llamaServer || blindness == nil,
            let program = try LlamaServerProgram.located(configuration.llamaServer)
        else {
            server = nil
            return
        }
        let options = EngineOptions(
            threads: configuration.threads,
            contextLength: configuration.contextSize == .max ? nil : configuration.contextSize)
        let trained = file.metadata["\(file.architecture).context_length"]?.integer ?? .max
        let format = try await offPool { try ServerFormat(file, family: needs.family) }
        server = try LlamaServer(
            program, file: url, projector: projector,
            contextSize: options.contextLength(limit: max(trained, 1), default: Self.defaultServerContext),
            threads: options.threadCount(), adapt: format.adapt)
    }

    /// The server, if it is what continues these entries. Throws for an image of the user's that the model cannot see.
    func server(continuing entries: some Sequence<Transcript.Entry>, onEvent: (LocalLanguageModel.LoadEvent) -> Void)
        throws -> LlamaServer?
    {
        let withImages = entries.filter { !$0.segments.images.isEmpty }
        if let blindness, withImages.contains(where: { if case .toolOutput = $0 { false } else { true } }) {
            throw LanguageModelError.unsupportedCapability(
                .init(
                    capability: .vision, debugDescription: "\(file.lastPathComponent) cannot read images. \(blindness)")
            )
        }
        if choice.engine != .llamaServer, blindness == nil, !withImages.isEmpty {
            if !isAnnouncedForImages.exchange(true, ordering: .relaxed) {
                onEvent(.chosen(file: file, engine: .llamaServer, reason: "to show it an image"))
            }
            return server
        }
        if !isAnnounced.exchange(true, ordering: .relaxed) {
            onEvent(.chosen(file: file, engine: choice.engine, reason: choice.reason))
        }
        return choice.engine == .llamaServer ? server : nil
    }
}
