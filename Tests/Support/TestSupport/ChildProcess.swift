package import Foundation
package import TenonJSON
import TenonSupport

/// A real process started by a test, with its output kept in files so that it never blocks on a full pipe.
package final class ChildProcess: Sendable {
    /// How a process ended.
    package struct Outcome: Sendable {
        package let status: Int32
        package let output: String
        package let errors: String

        package var json: JSON { get throws { try JSON(parsing: output) } }
    }

    private let process = Process()
    private let streams: ScratchFolder
    private let exit: AsyncStream<Void>

    /// Starts a program, which is looked up in `PATH`. `environment` adds to the test's own.
    package init(_ command: [String], in folder: URL? = nil, environment: [String: String] = [:], input: String = "")
        throws
    {
        streams = try ScratchFolder()
        let (exit, exited) = AsyncStream<Void>.makeStream()
        self.exit = exit
        process.executableURL = URL(filePath: "/usr/bin/env")
        process.arguments = command
        process.environment = ProcessInfo.processInfo.environment.merging(environment) { $1 }
        if let folder { process.currentDirectoryURL = folder }
        process.standardInput = try FileHandle(forReadingFrom: streams.write(input, to: "input"))
        process.standardOutput = try FileHandle(forWritingTo: streams.write("", to: "output"))
        process.standardError = try FileHandle(forWritingTo: streams.write("", to: "errors"))
        process.terminationHandler = { _ in exited.finish() }
        try process.run()
    }

    package var identifier: Int32 { process.processIdentifier }
    package var output: String { text(of: "output") }
    package var errors: String { text(of: "errors") }

    package func send(signal: Int32) { kill(identifier, signal) }

    package func outcome() async -> Outcome {
        for await _ in exit {}
        if Task.isCancelled, process.isRunning {
            send(signal: SIGKILL)
            return Outcome(status: -SIGKILL, output: output, errors: errors)
        }
        return Outcome(status: process.terminationStatus, output: output, errors: errors)
    }

    private func text(of stream: String) -> String {
        String(decoding: (try? Data(contentsOf: streams[stream])) ?? Data(), as: UTF8.self)
    }
}

/// The command under test: the installed release build that `make test` names, or the debug build under `swift test`.
package let tenonPath: String =
    ProcessInfo.processInfo.environment["TENON_UNDER_TEST"] ?? Repository.products.appending(path: "tenon").path

/// Runs the `tenon` command to its end.
@discardableResult
package func tenon(
    _ arguments: String..., in folder: URL? = nil, environment: [String: String] = [:], input: String = ""
) async throws -> ChildProcess.Outcome {
    try await ChildProcess([tenonPath] + arguments, in: folder, environment: environment, input: input).outcome()
}
