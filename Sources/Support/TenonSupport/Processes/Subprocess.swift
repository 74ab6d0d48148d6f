import CTenonSpawn
package import FoundationEssentials
import Glibc
import Synchronization

/// A child process, with whatever it starts in turn. It is the one way that Tenon runs another program.
///
/// No shell is involved, and the child has only the descriptors that it is given. Its process group is killed when the
/// child ends, when this object goes, or when the host ends in any way.
package final class Subprocess: Sendable {
    /// How a process ended.
    package enum Termination: Equatable, Sendable, CustomStringConvertible {
        case exited(Int32)
        case signalled(Int32)

        private static let crashes: [Int32: String] = [
            SIGSEGV: "SIGSEGV", SIGABRT: "SIGABRT", SIGILL: "SIGILL", SIGBUS: "SIGBUS", SIGFPE: "SIGFPE",
            SIGTRAP: "SIGTRAP", SIGSYS: "SIGSYS",
        ]

        /// Completes the sentence "The program …".
        package var description: String {
            switch self {
            case .exited(let status): return "exited with status \(status)"
            case .signalled(let signal):
                guard let name = Self.crashes[signal] else { return "was killed by signal \(signal)" }
                return "crashed (\(name): \(String(cString: strsignal(signal))))"
            }
        }
    }

    package let id: Int32
    /// Empty once the process may have been reaped, when its number could be another's.
    private let lifeline: Mutex<[File]>

    /// Starts a program. ``wait()`` must be called once, to reap it.
    ///
    /// - Parameters:
    ///   - path: The executable file. ``locate(_:environment:directory:)`` finds it for a name.
    ///   - arguments: The whole argument vector, which starts with the program's name.
    ///   - environment: All of the child's variables.
    ///   - directory: Where it starts, if not in the host's working directory.
    ///   - streams: Its descriptors from 0 on.
    /// - Throws: An error that names the program and the cause.
    package init(
        _ path: String, arguments: [String], environment: [String: String], directory: URL? = nil, streams: [File]
    ) throws(TenonError) {
        let variables = environment.map { "\($0)=\($1)" }
        try Self.refuseNUL(in: arguments + variables, for: path)
        let argumentVector = arguments.map { strdup($0) } + [nil]
        let environmentVector = variables.map { strdup($0) } + [nil]
        defer {
            for string in argumentVector + environmentVector { free(string) }
            withExtendedLifetime(streams) {}
        }
        var id: pid_t = 0
        var ends: [Int32] = [-1, -1]
        let failure = tenon_spawn(
            path, argumentVector, environmentVector, directory?.path, streams.map(\.descriptor), Int32(streams.count),
            &id, &ends)
        guard failure == 0 else {
            throw TenonError(cannot: "run \(path)\(directory.map { " in \($0.path)" } ?? "")", errno: failure)
        }
        self.id = id
        lifeline = Mutex(ends.map { File(adopting: $0, name: "a child's lifeline") })
    }

    /// C would take a NUL for the end of a word, and drop the rest.
    package static func refuseNUL(in words: [String], for path: String) throws(TenonError) {
        guard words.contains(where: { $0.utf8.contains(0) }) else { return }
        throw TenonError(.invalidInput, "Cannot run \(path): an argument or a variable holds a NUL. Remove it.")
    }

    /// The executable that a shell would run for a name or a path, if there is one.
    package static func locate(
        _ program: String, environment: [String: String] = ProcessInfo.processInfo.environment, directory: URL? = nil
    ) -> String? {
        let folders = (environment["PATH"] ?? "/usr/local/bin:/usr/bin:/bin").split(separator: ":")
        let candidates = program.contains("/") ? [program] : folders.map { "\($0)/\(program)" }
        let start = (directory ?? .currentDirectory()).path
        return candidates.map { $0.hasPrefix("/") ? $0 : "\(start)/\($0)" }
            .first { access($0, X_OK) == 0 && !URL(filePath: $0).isFolder }
    }

    /// Signals the whole process group, unless the process has ended.
    package func send(signal: Int32) {
        lifeline.withLock { if !$0.isEmpty { kill(-id, signal) } }
    }

    /// Blocks until the process ends, and then kills what is left of its group.
    package func wait() -> Termination {
        // The id stays reserved until the process is reaped, so a signal can never hit another.
        var details = siginfo_t()
        while waitid(P_PID, id_t(id), &details, WEXITED | WNOWAIT) < 0, errno == EINTR {}
        send(signal: SIGKILL)
        lifeline.withLock { $0 = [] }
        var status: Int32 = 0
        waitpid(id, &status, 0)
        let signal = status & 0x7F
        return signal == 0 ? .exited(status >> 8 & 0xFF) : .signalled(signal)
    }
}

extension File {
    /// The two ends of a new pipe.
    package static func pipe() throws(TenonError) -> (reader: File, writer: File) {
        var ends: [Int32] = [-1, -1]
        let failure = tenon_pipe(&ends)
        guard failure == 0 else { throw TenonError(cannot: "make a pipe", errno: failure) }
        return (File(adopting: ends[0], name: "a pipe"), File(adopting: ends[1], name: "a pipe"))
    }

    /// An input that holds some bytes, and has no name on any disk.
    package static func inMemory(_ bytes: [UInt8]) throws(TenonError) -> File {
        let file = File(adopting: tenon_memory_file(), name: "a program's input")
        try file.write(bytes)
        try file.rewind()
        return file
    }

    /// Swaps two files or folders in one step.
    package static func exchange(_ first: URL, with second: URL) throws(TenonError) {
        let failure = tenon_exchange(first.path, second.path)
        guard failure == 0 else { throw TenonError(cannot: "replace \(second.path)", errno: failure) }
    }

    /// An input that is at its end.
    package static func empty() throws(TenonError) -> File { try File(reading: URL(filePath: "/dev/null")) }
}
