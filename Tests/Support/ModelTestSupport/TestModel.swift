package import Foundation
package import TenonGGUF
import TenonHub

/// The real model that tests run on.
package enum TestModel {
    package static let smallName: String = "smollm2-135m"

    /// The GGUF file of SmolLM2-135M, which is pulled into `TENON_HOME` the first time.
    package static func small(_ quantization: Quantization = .q8Type0) async throws -> URL {
        try await ModelStore().pull(smallName, quantization: quantization)
    }

    /// The GGUF file of the embedding model, which is pulled likewise.
    package static func embedding() async throws -> URL { try await ModelStore().pull(ModelStore.embeddingModel) }
}
