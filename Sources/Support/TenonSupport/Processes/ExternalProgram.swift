import FoundationEssentials

/// A compiler or another developer tool, which is looked up in `PATH` and run to its end.
package struct ExternalProgram: Sendable {
    private let name: String
    private let provider: String

    /// `provider` is what to install if the program is missing.
    package init(_ name: String, from provider: String) {
        self.name = name
        self.provider = provider
    }

    /// Runs the program. Cancelling stops it, and all that it started.
    package func run(
        _ arguments: [String], environment: [String: String] = ProcessInfo.processInfo.environment, limit: Int = 1 << 30
    ) async throws -> Subprocess.Outcome {
        guard let path = Subprocess.locate(name) else {
            throw TenonError(.fileAccess, "Cannot find \(name). Install \(provider), and put it in PATH.")
        }
        return try await Subprocess.run(limit: limit) {
            try Subprocess(path, arguments: [name] + arguments, environment: environment, streams: $0)
        }
    }
}
