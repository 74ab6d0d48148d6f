import FoundationEssentials
import Glibc

/// A compiler or another developer tool, which is looked up in `PATH` and run to its end.
package struct ExternalProgram: Sendable {
    /// What a program left behind.
    package struct Outcome: Sendable {
        package let succeeded: Bool
        package let output: [UInt8]
        package let errors: String

        package var lines: [Substring] { String(decoding: output, as: UTF8.self).split(separator: "\n") }
    }

    private static let outputLimit: Int = 1 << 30

    private let name: String
    private let provider: String

    /// `provider` is what to install if the program is missing.
    package init(_ name: String, from provider: String) {
        self.name = name
        self.provider = provider
    }

    /// Runs the program. Cancelling stops it, and all that it started.
    package func run(_ arguments: [String]) async throws -> Outcome {
        guard let path = Subprocess.locate(name) else {
            throw TenonError(.fileAccess, "Cannot find \(name). Install \(provider), and put it in PATH.")
        }
        let output = try Self.unnamedFile()
        let errors = try Self.unnamedFile()
        let process = try Subprocess(
            path, arguments: [name] + arguments, environment: ProcessInfo.processInfo.environment,
            streams: [.empty(), output, errors])
        let outcome = try await withTaskCancellationHandler {
            try await offPool {
                Outcome(
                    succeeded: process.wait() == .exited(0), output: try Self.contents(of: output),
                    errors: String(decoding: try Self.contents(of: errors), as: UTF8.self))
            }
        } onCancel: {
            process.send(signal: SIGKILL)
        }
        try Task.checkCancellation()
        return outcome
    }

    /// A file to collect output in. Unlike a pipe it never fills up, and no daemon of a build can hold it open.
    private static func unnamedFile() throws -> File {
        let url = FileManager.default.temporaryDirectory.appending(path: "tenon-output-\(UUID())")
        defer { unlink(url.path) }
        return try File(url, flags: O_RDWR | O_CREAT | O_EXCL, permissions: 0o600)
    }

    private static func contents(of file: File) throws -> [UInt8] {
        lseek(file.descriptor, 0, SEEK_SET)
        return try file.readAll(limit: outputLimit)
    }
}
