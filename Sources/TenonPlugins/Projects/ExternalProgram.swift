import FoundationEssentials
import Glibc
import Synchronization
import TenonSupport

/// A compiler or another developer tool, looked up in `PATH` and run without a shell.
struct ExternalProgram: Sendable {
    struct Outcome: Sendable {
        let succeeded: Bool
        let output: [UInt8]
        let errors: String

        var lines: [Substring] { String(decoding: output, as: UTF8.self).split(separator: "\n") }
    }

    private static let outputLimit: Int = 1 << 30

    private let name: String
    private let provider: String

    /// `provider` is what to install if the program is missing.
    init(_ name: String, from provider: String) {
        self.name = name
        self.provider = provider
    }

    /// Runs the program to its end. Cancelling stops it, and all that it started.
    func run(_ arguments: [String]) async throws -> Outcome {
        let (output, errors) = (try unnamedFile(), try unnamedFile())
        let process: pid_t = try spawn(arguments, output: output, errors: errors)
        let isReaped = Mutex<Bool>(false)
        let outcome: Outcome = try await withTaskCancellationHandler {
            try await offPool {
                // The id stays reserved until the process is reaped, so a cancellation can never hit another.
                var details = siginfo_t()
                while waitid(P_PID, id_t(process), &details, WEXITED | WNOWAIT) < 0, errno == EINTR {}
                isReaped.withLock { $0 = true }
                var status: Int32 = -1
                waitpid(process, &status, 0)
                return Outcome(
                    succeeded: status == 0, output: try Self.contents(of: output),
                    errors: String(decoding: try Self.contents(of: errors), as: UTF8.self))
            }
        } onCancel: {
            isReaped.withLock { if !$0 { kill(-process, SIGKILL) } }
        }
        try Task.checkCancellation()
        return outcome
    }

    private func spawn(_ arguments: [String], output: File, errors: File) throws -> pid_t {
        var (actions, attributes, signals) = (posix_spawn_file_actions_t(), posix_spawnattr_t(), sigset_t())
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        let words: [UnsafeMutablePointer<CChar>?] = ([name] + arguments).map { strdup($0) }
        let variables: [UnsafeMutablePointer<CChar>?] = ProcessInfo.processInfo.environment.map {
            strdup("\($0)=\($1)")
        }
        defer {
            posix_spawn_file_actions_destroy(&actions)
            posix_spawnattr_destroy(&attributes)
            for string in words + variables { free(string) }
        }
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
        posix_spawn_file_actions_adddup2(&actions, output.descriptor, STDOUT_FILENO)
        posix_spawn_file_actions_adddup2(&actions, errors.descriptor, STDERR_FILENO)
        // Dispatch's threads block every signal, which the child would otherwise inherit.
        posix_spawnattr_setsigmask(&attributes, &signals)
        sigfillset(&signals)
        posix_spawnattr_setsigdefault(&attributes, &signals)
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
        var process: pid_t = 0
        switch posix_spawnp(&process, name, &actions, &attributes, words + [nil], variables + [nil]) {
        case 0: return process
        case ENOENT: throw TenonError(.fileAccess, "Cannot find \(name). Install \(provider), and put it in PATH.")
        case let failure: throw TenonError(cannot: "run \(name)", errno: failure)
        }
    }

    /// Unlike a pipe, a file never fills up, and is not held open by a daemon that a build leaves behind.
    private func unnamedFile() throws -> File {
        let url: URL = FileManager.default.temporaryDirectory.appending(path: "tenon-output-\(UUID())")
        defer { unlink(url.path) }
        return try File(url, flags: O_RDWR | O_CREAT | O_EXCL, permissions: 0o600)
    }

    private static func contents(of file: File) throws -> [UInt8] {
        lseek(file.descriptor, 0, SEEK_SET)
        return try file.readAll(limit: outputLimit)
    }
}
