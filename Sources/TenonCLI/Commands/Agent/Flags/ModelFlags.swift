import Foundation
import Tenon
import TenonAgents
import TenonHTTP
import TenonHub

/// The options that choose a model and say how to run it.
struct ModelFlags: Sendable {
    static let all: [Flag] = [.model, endpoint, .engine, .threads, context, dialect, noCache]

    static let endpoint = Flag(
        "endpoint", "Use --model on an OpenAI-compatible server, with any key in TENON_API_KEY.", value: "URL")
    private static let context = Flag("context", "The most tokens in a local model's context.", value: "N")
    private static let dialect = Flag(
        "dialect", "How a local model is led to its calls (default: auto).",
        choices: DialectKind.allCases.map(\.rawValue))
    private static let noCache = Flag("no-cache", "Neither read nor write the prefix cache on disk.")

    /// The user's choice, which replaces that of any agent's file.
    let choice: AgentDefinition.Model?
    private let fallback: AgentDefinition.Model
    private let announcesEngine: Bool

    private var local = LocalLanguageModel.Configuration()

    init(_ arguments: Arguments) throws {
        let address: URL? = try arguments.string(Self.endpoint).map { text in
            guard let url = URL(endpoint: text) else {
                throw TenonError(.usage, "--endpoint takes an address that starts with http:// or https://.")
            }
            guard arguments.has(.model) else {
                throw TenonError(.usage, "--endpoint needs --model too, as the server names it.")
            }
            return url
        }
        choice = arguments.string(.model).map { AgentDefinition.Model(name: $0, endpoint: address) }
        let isNamedByEnvironment = ProcessInfo.processInfo.environment["TENON_MODEL"]?.isEmpty == false
        fallback = choice != nil || isNamedByEnvironment ? AgentDefinition.Model() : try Settings(home: Home()).model
        announcesEngine = arguments.string(.engine) == EngineKind.auto.rawValue
        local.engine = arguments.string(.engine).flatMap(EngineKind.init) ?? local.engine
        local.dialect = arguments.string(Self.dialect).flatMap(DialectKind.init) ?? local.dialect
        local.threads = try arguments.number(.threads, in: 1...1024)
        local.contextSize = try arguments.number(Self.context, in: 256...1 << 20) ?? local.contextSize
        local.usesDiskCache = !arguments.has(Self.noCache)
    }

    /// The model that the flags choose, or else the one that is wanted, or else the user's default.
    func model(_ wanted: AgentDefinition.Model = .init()) -> any LanguageModel {
        let model = choice ?? (wanted.name == nil ? fallback : wanted)
        if let name = model.name, let endpoint = model.endpoint {
            let key: String? = ProcessInfo.processInfo.environment["TENON_API_KEY"]
            return ChatCompletionsLanguageModel(name: name, url: endpoint, apiKey: key?.isEmpty == false ? key : nil)
        }
        var configuration = local
        configuration.model = model.name ?? local.model
        return LocalLanguageModel(configuration: configuration, onEvent: show)
    }

    /// Another model from where one comes: the same server, or this machine.
    func model(named name: String, beside current: any LanguageModel) -> any LanguageModel {
        if var remote = current as? ChatCompletionsLanguageModel {
            remote.name = name
            return remote
        }
        var configuration = local
        configuration.model = name
        return LocalLanguageModel(configuration: configuration, onEvent: show)
    }

    private func show(_ event: LocalLanguageModel.LoadEvent) {
        switch event {
        case .pulling(let progress): Console.progress(progress.description)
        case .chosen(let file, let engine, let reason) where announcesEngine || reason != nil:
            Console.note("Running \(file.lastPathComponent) \(engine.phrase(with: reason)).", style: .dim)
        case .starting(let file, let elapsed) where elapsed >= .seconds(1):
            Console.progress("llama-server is loading \(file.lastPathComponent): \(elapsed.components.seconds) s")
        case .chosen, .starting, .loaded: break
        }
    }
}
