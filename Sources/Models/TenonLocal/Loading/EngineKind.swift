import TenonCPU
import TenonEngine
import TenonGGUF
import TenonLlama
import TenonSupport

/// What computes a local model.
public enum EngineKind: String, Sendable, CaseIterable {
    /// llama.cpp when it has a GPU or the embedded engine does not cover the model, and otherwise the embedded engine.
    case auto
    /// Tenon's own engine, for the Llama and Qwen architectures on a CPU.
    case embedded
    /// llama.cpp, in a build with the package trait `Llama`.
    case llama

    func load(_ file: GGUFFile, options: EngineOptions) throws -> (engine: any Engine, kind: EngineKind) {
        switch self {
        case .embedded:
            return (try CPUEngine(file, options: options), self)
        case .llama:
            return (try Llama.load(file, options: options), self)
        case .auto:
            do {
                return try (Llama.hasGPU ? Self.llama : .embedded).load(file, options: options)
            } catch let error as TenonError where error.code == .unsupportedModel && Llama.isAvailable {
                return try Self.llama.load(file, options: options)
            }
        }
    }
}
