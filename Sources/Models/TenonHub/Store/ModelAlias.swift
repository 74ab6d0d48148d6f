import TenonGGUF

/// A short name for a recommended model.
package struct ModelAlias: Sendable {
    /// Those that were measured are pinned to their commits.
    package static let all: [ModelAlias] = [
        Self("smollm3-3b", "HuggingFaceTB", "SmolLM3-3B", at: "fcdab600285a1a9288ed2b08a38e2499bb9cca79"),
        Self("smollm2-1.7b", "HuggingFaceTB", "SmolLM2-1.7B-Instruct", at: "31b70e2e869a7173562077fd711b654946d38674"),
        Self("smollm2-360m", "HuggingFaceTB", "SmolLM2-360M-Instruct", at: "a10cc1512eabd3dde888204e902eca88bddb4951"),
        Self("smollm2-135m", "HuggingFaceTB", "SmolLM2-135M-Instruct", at: "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
        Self("qwen2.5-1.5b", "Qwen", "Qwen2.5-1.5B-Instruct"),
        Self("qwen3-1.7b", "Qwen", "Qwen3-1.7B"),
        Self("qwen3-4b", "Qwen", "Qwen3-4B-Instruct-2507"),
        Self("llama3.2-3b", "meta-llama", "Llama-3.2-3B-Instruct"),
        Self(
            "minilm", "sentence-transformers", "paraphrase-multilingual-MiniLM-L12-v2",
            at: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", quantization: .q8Type0),
    ]

    package let name: String
    let repository: HubRepository
    /// What it is pulled as unless the user says, where that is not the usual one.
    let quantization: Quantization?

    private init(
        _ alias: String, _ owner: String, _ name: String, at revision: String = "main",
        quantization: Quantization? = nil
    ) {
        self.quantization = quantization
        self.name = alias
        repository = HubRepository(owner: owner, name: name, revision: revision)
    }

    /// `OWNER/REPO`.
    package var repositoryName: String { repository.description }
}
