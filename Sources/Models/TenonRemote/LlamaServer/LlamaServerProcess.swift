import Foundation
import Synchronization
import TenonHTTP
import TenonSupport

/// One run of llama-server. It is killed when the last reference goes, or when this process ends in any way.
///
/// It listens on a socket in a private folder. Once it is ready the folder is deleted, and a descriptor is the only way
/// to the socket: no other process can connect, and nothing stays behind.
final class LlamaServerProcess: Sendable {
    /// What the program has printed of late, and how it ended.
    private final class Log: Sendable {
        let state = Mutex<(tail: [UInt8], termination: Subprocess.Termination?)>(([], nil))
    }

    static let address: URL = URL(string: "http://llama-server") ?? URL(filePath: "/")

    private static let socketName: String = "llama.sock"
    private static let tailLimit: Int = 16 << 10
    /// Variables of its own that would lock Tenon out.
    private static let overriddenVariables: [String] = [
        "LLAMA_API_KEY", "LLAMA_ARG_API_KEY_FILE", "LLAMA_ARG_API_PREFIX", "LLAMA_ARG_SSL_KEY_FILE",
        "LLAMA_ARG_SSL_CERT_FILE",
    ]

    private let process: Subprocess
    private let log = Log()
    private let socket = Mutex<File?>(nil)
    private let client = HTTPClient()

    /// Starts the program, and waits until it has loaded its model.
    init(_ program: LlamaServerProgram, arguments: [String], task: String, onWait: (Duration) -> Void) async throws {
        let folder = FileManager.default.temporaryDirectory.appending(path: "tenon-llama-\(UUID())")
        try File.createFolder(folder, permissions: 0o700)
        defer { try? FileManager.default.removeItem(at: folder) }
        process = try Self.launch(program, arguments: arguments, listeningIn: folder, log: log)
        let start = ContinuousClock.now
        while !(await isReady(at: folder.appending(path: Self.socketName))) {
            if let failure = failure(during: task, remedy: "Check the model, or install a newer llama.cpp.") {
                throw failure
            }
            onWait(.now - start)
            try await Task.sleep(for: .milliseconds(50))
        }
    }

    deinit { process.send(signal: SIGKILL) }

    var hasEnded: Bool { log.state.withLock { $0.termination != nil } }

    var socketPath: String? { socket.withLock { $0.map { "/proc/self/fd/\($0.descriptor)" } } }

    func send(_ method: String, _ path: String, body: [UInt8]? = nil) async throws -> HTTPResponse {
        var request = HTTPRequest(method, Self.address.appending(path: path), body: body, timeout: .seconds(120))
        request.headers["Content-Type"] = "application/json"
        request.socketPath = socketPath
        return try await client.send(request)
    }

    /// How the program ended, with its own words, or `nil` while it runs.
    func failure(during task: String, remedy: String) -> TenonError? {
        let (tail, termination) = log.state.withLock { $0 }
        guard let termination else { return nil }
        let lines = String(decoding: tail, as: UTF8.self).split(whereSeparator: \.isNewline)
        let errors = lines.filter { $0.contains(/(?i:\berror\b|\bfailed\b|assert|what\(\))|^[0-9.]+ E\s/) }
        // A program that was killed has given no reason, and its last lines would pass for one.
        let quoted = termination == .signalled(SIGKILL) ? [] : errors.isEmpty ? lines.suffix(3) : errors.prefix(5)
        let words = quoted.map { "\n  \($0.trimmingPrefix(/[0-9.]+ [A-Z]\s/).prefix(300))" }.joined()
        let cause =
            termination == .signalled(SIGKILL)
            ? " The kernel does that when memory runs out." : words.isEmpty ? "" : " It said:\(words)\n"
        return TenonError(
            .engineFailed,
            "llama-server \(termination) while it was \(task).\(cause)\(words.isEmpty ? " " : "")\(remedy)")
    }

    private func isReady(at url: URL) async -> Bool {
        socket.withLock { $0 = $0 ?? (try? File(url, flags: __O_PATH)) }
        guard socketPath != nil else { return false }
        return (try? await send("GET", "health"))?.status == 200
    }

    private static func launch(_ program: LlamaServerProgram, arguments: [String], listeningIn folder: URL, log: Log)
        throws
        -> Subprocess
    {
        let (reader, writer) = try File.pipe()
        // The folder goes by a descriptor, since its path may be too long for a socket's. The program would load any
        // backend that lay in the user's working directory.
        let process = try Subprocess(
            program.path, arguments: [program.path] + arguments + ["--host", "/proc/self/fd/3/\(socketName)"],
            environment: ProcessInfo.processInfo.environment.filter { !overriddenVariables.contains($0.key) },
            directory: URL(filePath: "/"), streams: [.empty(), writer, writer, File(reading: folder)])
        Thread.detachNewThread {
            while let bytes = try? reader.read(upTo: tailLimit), !bytes.isEmpty {
                log.state.withLock { $0.tail = Array(($0.tail + bytes).suffix(tailLimit)) }
            }
            let termination = process.wait()
            log.state.withLock { $0.termination = termination }
        }
        return process
    }
}
