import Foundation
import TenonPlugins
import TenonSupport

/// A server that runs as a child, and speaks a line at a time on its standard streams.
final class ServerProcess: ServerTransport {
    /// How long a server gets to obey the end of its input, and then SIGTERM.
    private static let patience: Double = 2

    private let input: Outbox
    private let process: Subprocess
    private let life = DispatchGroup()

    /// Starts the server. `onEnd` comes after its last line, and says how it ended.
    init(
        _ configuration: MCPServerConfiguration, onOutput: @escaping @Sendable (LineSplitter.Line) -> Void,
        onError: @escaping @Sendable (LineSplitter.Line) -> Void, onEnd: @escaping @Sendable (String) -> Void
    ) throws {
        let environment = configuration.cleanEnvironment
        let directory = configuration.workingDirectory
        guard let path = Subprocess.locate(configuration.command, environment: environment, directory: directory) else {
            throw ServerFailure.misbehaved(how: "cannot start: the program \(configuration.command) was not found")
        }
        let requests = try File.pipe()
        let replies = try File.pipe()
        let errors = try File.pipe()
        process = try Subprocess(
            path, arguments: [configuration.command] + configuration.arguments, environment: environment,
            directory: directory, streams: [requests.reader, replies.writer, errors.writer],
            in: configuration.sandbox?.addingScript(of: configuration))
        input = Outbox(requests.writer)

        let reading = DispatchGroup()
        reading.enter()
        errors.reader.readLines(limit: 1 << 16, each: onError) { reading.leave() }
        reading.enter()
        replies.reader.readLines(each: onOutput) { [self] in
            reading.leave()
            stop()
        }
        life.enter()
        Thread.detachNewThread { [self] in
            let termination = process.wait()
            // A daemon that left the group may hold the pipes open for ever.
            _ = reading.wait(timeout: .now() + Self.patience)
            onEnd(termination.description)
            life.leave()
        }
    }

    var processID: Int32 { process.id }

    func send(_ message: RPCMessage, headers: [String: String]) { input.send(message) }

    /// Asks the server to end, then insists, in the order that the protocol prescribes.
    func stop() {
        input.close()
        for (step, signal) in [(1.0, SIGTERM), (2.0, SIGKILL)] {
            DispatchQueue.global().asyncAfter(deadline: .now() + step * Self.patience) { [process] in
                process.send(signal: signal)
            }
        }
    }

    func waitForEnd() async {
        await withCheckedContinuation { ended in life.notify(queue: .global()) { ended.resume() } }
    }
}

extension ProgramSandbox {
    /// The sandbox with the file that an interpreter is told to run, as in `python3 server.py`.
    fileprivate func addingScript(of server: MCPServerConfiguration) -> Self {
        let folder = URL(filePath: (server.workingDirectory ?? .currentDirectory()).path, directoryHint: .isDirectory)
        guard let script = server.arguments.first.map({ URL(filePath: $0, relativeTo: folder).absoluteURL }),
            !script.isFolder
        else { return self }
        var sandbox = self
        sandbox.permissions.read.append(script.path)
        return sandbox
    }
}
