import CTenonWorker
import Foundation
import Synchronization
import TenonJSON
import TenonSupport

/// A worker, seen from its host. One thread starts the process, listens to it and reaps it.
final class WorkerProcess: Transport {
    private struct State {
        /// Nil before the process starts and once it may have been reaped.
        var pid: pid_t?
        var cause: String?
        /// Bytes of anything but results since the last operation started.
        var chatter: Int = 0
        var backlog: Int = 0
    }

    private static let chatterLimit: Int = 8 << 20
    private static let lineLimit: Int = 64 << 10
    private static let glanceMilliseconds: Int32 = 50

    private let channel: Socket
    private let output: Socket
    private let memoryLimit: Int
    private let emit: @Sendable (PluginMessage) -> Void
    private let state = Mutex(State())
    private let backlogQueue = DispatchQueue(label: "tenon.worker.backlog")

    init(
        for file: PluginFile, permissions: Plugin.Permissions, options: Plugin.Options,
        emit: @escaping @Sendable (PluginMessage) -> Void
    ) throws {
        let isSandboxed: Bool = options.isolation == .sandboxed
        let environment: [String: String] = Sandbox.environment(from: options.environment)
        let setUp = WorkerSetUp(
            workingDirectory: options.workingDirectory, memoryLimit: options.memoryLimit,
            sandbox: isSandboxed ? try Sandbox.permissions(granting: permissions, to: file, in: environment) : nil,
            auditsAccess: options.auditsAccess)
        let (channel, output) = (try Socket.pair(), try Socket.pair())
        (self.channel, self.output) = (channel.0, output.0)
        memoryLimit = setUp.memoryLimit
        self.emit = emit
        // The host's copies of the far ends must close after the spawn, or a dead worker would never read as gone.
        let farEnds = Mutex<(Socket, Socket)?>((channel.1, output.1))
        send(Frame(setUp: setUp.json.text()))
        Thread.detachNewThread { [self] in
            let failure: Int32? = farEnds.withLock { $0.take() }.map {
                spawn(file.url.path, environment, channel: $0, output: $1)
            }
            emit(
                .ended(
                    cause: failure == 0 ? supervise() : "could not start: \(String(cString: strerror(failure ?? 0)))"))
        }
    }

    var pid: pid_t? { state.withLock { $0.pid } }

    func send(_ message: HostMessage) {
        if case .start = message { state.withLock { $0.chatter = 0 } }
        send(Frame(message))
    }

    func stop(cause: String) {
        state.withLock { state in
            state.cause = state.cause ?? cause
            if let pid = state.pid { kill(pid, SIGKILL) }
        }
    }

    /// Never blocks: what does not fit in the socket goes out later, in order.
    private func send(_ frame: Frame) {
        let bytes = frame.bytes[...]
        state.withLock { state in
            let rest = state.backlog == 0 ? channel.send(bytes, waiting: false) : bytes
            guard !rest.isEmpty else { return }
            state.backlog += 1
            backlogQueue.async { [self] in
                channel.send(rest, waiting: true)
                self.state.withLock { $0.backlog -= 1 }
            }
        }
    }

    private func spawn(_ label: String, _ environment: [String: String], channel: Socket, output: Socket) -> Int32 {
        let variables = environment.map { strdup("\($0)=\($1)") }
        defer { for variable in variables { free(variable) } }
        var pid: pid_t = 0
        let failure = tenon_worker_spawn(label, variables + [nil], channel.descriptor, output.descriptor, &pid)
        if failure == 0 { state.withLock { $0.pid = pid } }
        withExtendedLifetime((channel, output)) {}
        return failure
    }

    /// Relays what the worker says until it is gone, and returns why it went.
    private func supervise() -> String {
        var (frames, printed) = (Socket.Inbox(), Socket.Inbox())
        var lines = LineSplitter(limit: Self.lineLimit)
        var sockets = [output, channel].map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
        var nextGlance = ContinuousClock.now
        while state.withLock({ $0.cause == nil }) {
            if poll(&sockets, nfds_t(sockets.count), Self.glanceMilliseconds) < 0 { continue }
            if sockets[0].revents != 0, !relayLines(&printed, &lines) { sockets[0].fd = -1 }
            if sockets[1].revents != 0, !relayFrames(&frames) { break }
            if .now >= nextGlance {
                enforceMemoryLimit()
                nextGlance = .now + .milliseconds(Self.glanceMilliseconds)
            }
        }
        let status = reap()
        shutdown(output.descriptor, Int32(SHUT_RD))
        while relayLines(&printed, &lines) {}
        return state.withLock { $0.cause } ?? Self.cause(ofStatus: status)
    }

    private func relayFrames(_ inbox: inout Socket.Inbox) -> Bool {
        guard channel.receive(into: &inbox) > 0 else { return false }
        do {
            while let frame = try Frame.take(from: &inbox.bytes) {
                guard let message = frame.pluginMessage else { throw Frame.Malformed() }
                switch message {
                case .ended(let cause): stop(cause: cause)
                case .completed: emit(message)
                default:
                    count(chatter: frame.bytes.count)
                    emit(message)
                }
            }
        } catch {
            stop(cause: "wrote an oversized or malformed message to its host")
        }
        return true
    }

    private func relayLines(_ inbox: inout Socket.Inbox, _ splitter: inout LineSplitter) -> Bool {
        let received: Int = output.receive(into: &inbox)
        count(chatter: received)
        // The last line may have no end.
        for line in splitter.lines(in: received > 0 ? exchange(&inbox.bytes, with: []) : [UInt8(ascii: "\n")]) {
            switch line {
            case .whole([]): break
            case .whole(let bytes): emit(.printed(String(decoding: bytes, as: UTF8.self)))
            case .tooLong: emit(.printed("[a line of over \(Self.lineLimit >> 10) kB]"))
            }
        }
        return received > 0
    }

    private func count(chatter bytes: Int) {
        let isFlood = state.withLock { state in
            state.chatter += bytes
            return state.chatter > Self.chatterLimit
        }
        if isFlood { stop(cause: "flooded its output with over \(Self.chatterLimit >> 20) MB and was stopped") }
    }

    private func enforceMemoryLimit() {
        if let use = pid.flatMap(MemoryUse.init), use.resident > memoryLimit {
            stop(cause: "used more than its \(memoryLimit >> 20) MB of memory and was stopped")
        }
    }

    private func reap() -> Int32 {
        guard let pid = state.withLock({ $0.pid.take() }) else { return 0 }
        // This does not change the status of a process that is already exiting. Without a sandbox it may have children.
        kill(-pid, SIGKILL)
        var status: Int32 = 0
        while waitpid(pid, &status, 0) < 0, errno == EINTR {}
        return status
    }

    private static func cause(ofStatus status: Int32) -> String {
        let signal = status & 0x7F
        guard signal != 0 else { return "exited with status \(status >> 8 & 0xFF)" }
        let names = [
            SIGSEGV: "SIGSEGV", SIGABRT: "SIGABRT", SIGILL: "SIGILL", SIGBUS: "SIGBUS", SIGFPE: "SIGFPE",
            SIGTRAP: "SIGTRAP", SIGSYS: "SIGSYS",
        ]
        guard let name = names[signal] else { return "was killed by signal \(signal)" }
        return "crashed (\(name): \(String(cString: strsignal(signal))))"
    }
}
