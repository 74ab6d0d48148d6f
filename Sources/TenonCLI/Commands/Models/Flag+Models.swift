import TenonHub
import TenonLocal

extension Flag {
    static let modelForms: String =
        "An alias, a hub repository as OWNER/REPO, a folder or a .gguf file, perhaps followed by :QUANTIZATION."

    static let model = Flag("model", "\(modelForms) The default is \(ModelStore.defaultModel).", value: "MODEL")
    static let threads = Flag("threads", "How many threads compute. The default is one for each core.", value: "N")
    static let engine = Flag(
        "engine", "What runs a local model. 'auto' takes llama-server for a GPU, an image or a model that needs it.",
        choices: EngineKind.allCases.map(\.rawValue))
}

extension EngineKind {
    /// Says where a model runs, and why.
    func phrase(with reason: String?) -> String {
        (self == .llamaServer ? "on \(rawValue)" : "on the \(rawValue) engine") + (reason.map { ", \($0)" } ?? "")
    }
}
