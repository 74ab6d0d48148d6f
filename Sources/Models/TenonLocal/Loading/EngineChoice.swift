package import TenonGGUF
import TenonLlama
import TenonRemote
import TenonSupport

/// Which engine runs a model, and why. Whatever asks, be it a pull, a request or `tenon doctor`, gets the same answer.
package struct EngineChoice: Sendable {
    private static let installation: String =
        "Install llama.cpp so that llama-server is on PATH or in \(LlamaServerProgram.variable)"

    /// Never `auto`.
    package let engine: EngineKind
    /// What the user should know of the choice, as the end of a sentence.
    package let reason: String?

    /// Needs only the file's header. Throws `unsupportedModel`, with the ways out, if no engine here can run it.
    package static func of(_ file: GGUFFile, under configuration: LocalLanguageModel.Configuration) async throws -> Self
    {
        try await of(ModelNeeds(file), under: configuration)
    }

    static func of(_ needs: ModelNeeds, under configuration: LocalLanguageModel.Configuration) async throws -> Self {
        let choice = try await choose(for: needs, under: configuration)
        if choice.engine == .llamaServer {
            guard configuration.dialect != .steps else {
                throw TenonError(
                    .invalidInput,
                    "\(needs.name) runs on llama-server, which keeps to the model's own call format. Leave the dialect out."
                )
            }
        } else if needs.family.isForeign, configuration.dialect != .steps {
            guard configuration.dialect == .auto else {
                throw TenonError(
                    .unsupportedModel,
                    "Tenon does not know the call format of \(needs.name). Run it with `--engine llama-server`, or in steps."
                )
            }
            return Self(engine: choice.engine, reason: "in plain steps, since only llama-server knows its call format")
        }
        return choice
    }

    /// Why a model that has a projector, or has none, cannot be shown an image. It is `nil` if it can.
    static func blindness(hasProjector: Bool, under configuration: LocalLanguageModel.Configuration) -> String? {
        guard hasProjector else {
            return "It has no projector. Choose a model that sees, with its mmproj file in the same folder."
        }
        guard [.auto, .llamaServer].contains(configuration.engine), configuration.dialect != .steps else {
            return "Only llama-server shows a model images. Leave the engine and the dialect out."
        }
        return (try? LlamaServerProgram.located(configuration.llamaServer)) == nil ? "\(installation)." : nil
    }

    private static func choose(for needs: ModelNeeds, under configuration: LocalLanguageModel.Configuration)
        async throws -> Self
    {
        switch configuration.engine {
        case .auto:
            return try await automatic(for: needs, under: configuration)
        case .embedded:
            guard let obstacle = needs.obstacle else { break }
            throw TenonError(.unsupportedModel, "\(obstacle.message) Run it with `--engine llama-server`.")
        case .llama:
            try Llama.requireAvailability()
        case .llamaServer:
            guard try LlamaServerProgram.located(configuration.llamaServer) == nil else { break }
            throw TenonError(.engineFailed, "Cannot find llama-server. \(installation).")
        }
        return Self(engine: configuration.engine, reason: nil)
    }

    private static func automatic(for needs: ModelNeeds, under configuration: LocalLanguageModel.Configuration)
        async throws -> Self
    {
        let need = needs.obstacle.map { _ in "since the embedded engine does not cover it" }
        let inProcess = Self(
            engine: need != nil || Llama.hasGPU ? .llama : .embedded,
            reason: need ?? (Llama.hasGPU ? "for its GPU" : nil))
        let canRunInProcess = need == nil || Llama.isAvailable
        // Steps are Tenon's own, so whoever asks for them stays with its engines.
        if configuration.dialect == .steps, canRunInProcess { return inProcess }
        if let program = try LlamaServerProgram.located(configuration.llamaServer) {
            if let need { return Self(engine: .llamaServer, reason: need) }
            if !needs.hasKnownFormat { return Self(engine: .llamaServer, reason: "which knows its call format") }
            // A model that needs steps to finish a chore would be quicker there, and would not finish it.
            if needs.family.policy != .steps, let gpu = try await program.gpus().first {
                return Self(engine: .llamaServer, reason: "for its GPU, \(gpu)")
            }
        }
        guard let obstacle = needs.obstacle, !canRunInProcess else { return inProcess }
        throw TenonError(
            .unsupportedModel,
            """
            \(obstacle.message) \(installation), and Tenon will start it. Or serve the model with Ollama or another \
            server, and pass `--endpoint URL --model NAME`. Or choose a SmolLM, Qwen2, Qwen3 or Llama 3 model.
            """)
    }
}
