import Foundation
import Synchronization
import TenonSupport

/// A running server, with whatever it starts in turn: they share a process group, and end together.
final class ServerProcess: Sendable {
    /// How long a server gets to obey the end of its input, and then SIGTERM.
    private static let patience: Double = 2

    let input: Outbox
    /// Nil once the process may have been reaped, when its number could be another's.
    private let pid: Mutex<pid_t?>
    private let life = DispatchGroup()

    /// Starts the server. `onEnd` comes after its last line, and says how it ended.
    init(
        _ configuration: MCPServerConfiguration, onOutput: @escaping @Sendable (LineSplitter.Line) -> Void,
        onError: @escaping @Sendable (LineSplitter.Line) -> Void, onEnd: @escaping @Sendable (String) -> Void
    ) throws {
        let (requests, replies, errors) = (try Self.pipe(), try Self.pipe(), try Self.pipe())
        let child: pid_t = try Self.spawn(configuration, streams: [requests.out, replies.in, errors.in])
        pid = Mutex(child)
        input = Outbox(requests.in)
        let reading = DispatchGroup()
        for group in [reading, reading, life] { group.enter() }
        errors.out.readLines(limit: 1 << 16, each: onError) { reading.leave() }
        replies.out.readLines(each: onOutput) { [self] in
            reading.leave()
            stop()
        }
        Thread.detachNewThread { [self] in
            let ending: String = reap(child)
            // A daemon that left the group may hold the pipes open for ever.
            _ = reading.wait(timeout: .now() + Self.patience)
            onEnd(ending)
            life.leave()
        }
    }

    /// Asks the server to end, then insists, in the order that the protocol prescribes.
    func stop() {
        input.close()
        for (step, signal) in [(1.0, SIGTERM), (2.0, SIGKILL)] {
            DispatchQueue.global().asyncAfter(deadline: .now() + step * Self.patience) { [self] in
                pid.withLock { if let pid = $0 { kill(-pid, signal) } }
            }
        }
    }

    func waitForEnd() async {
        await withCheckedContinuation { ended in life.notify(queue: .global()) { ended.resume() } }
    }

    private func reap(_ child: pid_t) -> String {
        var (details, status) = (siginfo_t(), Int32(0))
        while waitid(P_PID, id_t(child), &details, WEXITED | WNOWAIT) < 0, errno == EINTR {}
        pid.withLock { $0 = nil }
        kill(-child, SIGKILL)
        waitpid(child, &status, 0)
        return status & 0x7F == 0 ? "exited with status \(status >> 8 & 0xFF)" : "was killed by signal \(status & 0x7F)"
    }

    private static func pipe() throws -> (in: File, out: File) {
        var ends: [Int32] = [-1, -1]
        guard Glibc.pipe(&ends) == 0 else { throw TenonError(cannot: "start an MCP server") }
        for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
        return (File(adopting: ends[1], name: "a pipe"), File(adopting: ends[0], name: "a pipe"))
    }

    private static func spawn(_ configuration: MCPServerConfiguration, streams: [File]) throws -> pid_t {
        var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        for (number, stream) in streams.enumerated() {
            posix_spawn_file_actions_adddup2(&actions, stream.descriptor, Int32(number))
        }
        var (none, all) = (sigset_t(), sigset_t())
        sigfillset(&all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &all)
        // A group of its own also keeps Ctrl-C, which may only cancel a turn, away from the server.
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))

        // The shell changes folder and searches the server's own PATH. The user's words are only its arguments.
        let script: [String] = [
            "sh", "-c", #"cd -- "$1" && shift && exec "$@""#, "sh", configuration.workingDirectory?.path ?? ".",
        ]
        let words = (script + [configuration.command] + configuration.arguments).map { strdup($0) }
        let variables = configuration.cleanEnvironment.map { strdup("\($0)=\($1)") }
        defer {
            for text in words + variables { free(text) }
            posix_spawn_file_actions_destroy(&actions)
            posix_spawnattr_destroy(&attributes)
            withExtendedLifetime(streams) {}
        }
        var child: pid_t = 0
        let failure: Int32 = posix_spawn(&child, "/bin/sh", &actions, &attributes, words + [nil], variables + [nil])
        guard failure == 0 else {
            throw TenonError(cannot: "start the MCP server \(configuration.name)", errno: failure)
        }
        return child
    }
}
