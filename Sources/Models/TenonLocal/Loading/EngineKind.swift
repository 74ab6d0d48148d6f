/// What computes a local model.
public enum EngineKind: String, Sendable, CaseIterable {
    /// The embedded engine, unless llama.cpp is there and can do more: for the model, for an image or with a GPU.
    case auto
    /// Tenon's own engine, for the Llama and Qwen architectures on a CPU.
    case embedded
    /// llama.cpp's library, in a build with the package trait `Llama`.
    case llama
    /// llama.cpp's server program, which Tenon starts for the model and ends again.
    case llamaServer = "llama-server"
}
