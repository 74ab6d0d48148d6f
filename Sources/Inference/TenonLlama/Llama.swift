package import TenonEngine
package import TenonGGUF
import TenonSupport

/// The door to llama.cpp. It exists in every build, and is open in those with the package trait `Llama`.
package enum Llama {
    #if Llama
        package static let isAvailable: Bool = true

        /// Whether the library has found a GPU, which a loaded model then runs on.
        package static var hasGPU: Bool { Backend.shared.hasGPU }

        package static func load(_ file: GGUFFile, options: EngineOptions = EngineOptions()) throws -> any Engine {
            try LlamaEngine(file, options: options)
        }
    #else
        package static let isAvailable: Bool = false
        package static let hasGPU: Bool = false

        package static func load(_ file: GGUFFile, options: EngineOptions = EngineOptions()) throws -> any Engine {
            throw TenonError(
                .unsupportedModel,
                """
                This build of Tenon has no llama.cpp engine. Install llama.cpp where pkg-config finds it, and build \
                again with `make` (or with the package trait `Llama`).
                """)
        }
    #endif
}
