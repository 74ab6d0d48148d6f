package import TenonEngine
package import TenonGGUF
import TenonSupport

/// The door to llama.cpp. It exists in every build, and is open in those with the package trait `Llama`.
package enum Llama {
    private static let absence = TenonError(
        .unsupportedModel,
        """
        This build of Tenon does not link llama.cpp. Use `--engine llama-server`, which needs no rebuild. Or install \
        llama.cpp where pkg-config finds it, and build again with `make` (or with the package trait `Llama`).
        """)

    package static func requireAvailability() throws { if !isAvailable { throw absence } }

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
            throw absence
        }
    #endif
}
