package import FoundationEssentials
import Synchronization
import TenonSupport

/// llama.cpp's server program, as the user has installed it.
package struct LlamaServerProgram: Sendable {
    package static let variable: String = "TENON_LLAMA_SERVER"

    private static let knownGPUs = Mutex<[String: [String]]>([:])

    package let path: String

    /// The program that is `named`, or in the variable, or else on `PATH`. It is an error if a named one is not there.
    package static func located(_ named: URL? = nil) throws -> LlamaServerProgram? {
        let chosen = named?.path ?? ProcessInfo.processInfo.environment[variable].flatMap { $0.isEmpty ? nil : $0 }
        if let path = Subprocess.locate(chosen ?? "llama-server") { return LlamaServerProgram(path: path) }
        guard let chosen else { return nil }
        throw TenonError(
            .engineFailed,
            "There is no program at \(chosen). Set \(named == nil ? variable : "llamaServer") to the path of llama-server."
        )
    }

    /// The names of the GPUs that it can use. One that does not say within half a minute counts as having none.
    package func gpus() async throws -> [String] {
        if let known = Self.knownGPUs.withLock({ $0[path] }) { return known }
        let outcome = try? await withDeadline(.now + .seconds(30)) {
            // It loads any backend that lies in its working directory.
            try await Subprocess.run(limit: 1 << 20) {
                try Subprocess(
                    path, arguments: [path, "--list-devices"], environment: ProcessInfo.processInfo.environment,
                    directory: URL(filePath: "/"), streams: $0)
            }
        }
        try Task.checkCancellation()
        // An accelerator for the processor, such as BLAS, is listed too, with no memory of its own.
        let gpus = (outcome?.lines ?? []).compactMap { line in
            line.wholeMatch(of: /\s+\S+: (.+) \([1-9][0-9]* MiB, [0-9]+ MiB free\)\s*/).map { String($0.1) }
        }
        Self.knownGPUs.withLock { $0[path] = gpus }
        return gpus
    }
}
