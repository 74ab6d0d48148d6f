import CTenonWorker
import Foundation
import Synchronization
import TenonJSON
import TenonSupport

/// A worker, seen from its host. One thread listens to the process and reaps it.
final class WorkerProcess: Transport {
    private struct State {
        var isRunning: Bool = true
        var cause: String?
        /// Bytes of anything but results since the last operation started.
        var loggedBytes: Int = 0
        var backlog: Int = 0
        var backtrace = Backtrace()
    }

    private static let logLimit: Int = 8 << 20
    private static let lineLimit: Int = 64 << 10
    private static let memoryCheckMilliseconds: Int32 = 50

    private let process: Subprocess
    private let channel: Socket
    private let output: Socket
    private let memoryLimit: Int
    private let library: URL
    private let emit: @Sendable (PluginMessage) -> Void
    private let state = Mutex(State())
    private let backlogQueue = DispatchQueue(label: "tenon.worker.backlog")

    init(
        for file: PluginFile, permissions: Plugin.Permissions, options: Plugin.Options,
        emit: @escaping @Sendable (PluginMessage) -> Void
    ) throws {
        let isSandboxed = options.isolation == .sandboxed
        let sanitizer = file.origin == .bundled ? [:] : Sanitizer.environment(for: file.boundLibrary ?? file.url)
        let environment = Sandbox.environment(from: options.environment).merging(sanitizer) { $1 }
        let setUp = WorkerSetUp(
            workingDirectory: options.workingDirectory, memoryLimit: sanitizer.isEmpty ? options.memoryLimit : nil,
            sandbox: isSandboxed ? try Sandbox.permissions(granting: permissions, to: file, in: environment) : nil,
            auditsAccess: options.auditsAccess)
        let (channel, workerChannel) = try Socket.pair()
        let (output, workerOutput) = try Socket.pair()
        process = try Subprocess(
            "/proc/self/exe", arguments: [TENON_WORKER_NAME, file.url.path], environment: environment,
            streams: [.empty(), workerOutput.file, workerOutput.file, workerChannel.file])
        self.channel = channel
        self.output = output
        self.emit = emit
        memoryLimit = options.memoryLimit
        library = file.boundLibrary ?? file.url
        send(Packet(setUp: setUp.json.text()))
        Thread.detachNewThread { [self] in emit(.ended(cause: supervise())) }
    }

    var pid: pid_t? { state.withLock { $0.isRunning } ? process.id : nil }

    func send(_ message: HostMessage) {
        if case .start = message { state.withLock { $0.loggedBytes = 0 } }
        send(Packet(message))
    }

    func stop(cause: String) {
        state.withLock { $0.cause = $0.cause ?? cause }
        process.send(signal: SIGKILL)
    }

    /// Never blocks: what does not fit in the socket goes out later, in order.
    private func send(_ packet: Packet) {
        let bytes = packet.bytes[...]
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

    /// Relays what the worker says until it is gone, and returns why it went.
    private func supervise() -> String {
        var packets = Socket.ReceiveBuffer()
        var printed = Socket.ReceiveBuffer()
        var lines = LineSplitter(limit: Self.lineLimit)
        var sockets = [output, channel].map { pollfd(fd: $0.descriptor, events: Int16(POLLIN), revents: 0) }
        var nextMemoryCheck = ContinuousClock.now
        while state.withLock({ $0.cause == nil }) {
            if poll(&sockets, nfds_t(sockets.count), Self.memoryCheckMilliseconds) < 0 { continue }
            if sockets[0].revents != 0, !relayLines(&printed, &lines) { sockets[0].fd = -1 }
            if sockets[1].revents != 0, !relayPackets(&packets) { break }
            if .now >= nextMemoryCheck {
                enforceMemoryLimit()
                nextMemoryCheck = .now + .milliseconds(Self.memoryCheckMilliseconds)
            }
        }
        state.withLock { $0.isRunning = false }
        // This does not change the status of a process that is already exiting.
        process.send(signal: SIGKILL)
        let termination = process.wait()
        shutdown(output.descriptor, Int32(SHUT_RD))
        while relayLines(&printed, &lines) {}
        return state.withLock { $0.cause } ?? termination.description
            + state.withLock { $0.backtrace }.places(in: library)
    }

    private func relayPackets(_ buffer: inout Socket.ReceiveBuffer) -> Bool {
        guard channel.receive(into: &buffer) > 0 else { return false }
        do {
            while let packet = try Packet.take(from: &buffer.bytes) {
                guard let message = packet.pluginMessage else { throw Packet.Malformed() }
                switch message {
                case .ended(let cause): stop(cause: cause)
                case .completed: emit(message)
                default:
                    count(logged: packet.bytes.count)
                    emit(message)
                }
            }
        } catch {
            stop(cause: "wrote an oversized or malformed message to its host")
        }
        return true
    }

    private func relayLines(_ buffer: inout Socket.ReceiveBuffer, _ splitter: inout LineSplitter) -> Bool {
        let received = output.receive(into: &buffer)
        count(logged: received)
        // The last line may have no end.
        for line in splitter.lines(in: received > 0 ? Array(exchange(&buffer.bytes, with: [])) : [UInt8(ascii: "\n")]) {
            switch line {
            case .whole([]): break
            case .whole(let bytes):
                let text = String(decoding: bytes, as: UTF8.self)
                if !state.withLock({ $0.backtrace.take(text) }) { emit(.printed(text)) }
            case .tooLong: emit(.printed("[a line of over \(Self.lineLimit >> 10) kB]"))
            }
        }
        return received > 0
    }

    private func count(logged bytes: Int) {
        let isFlood = state.withLock { state in
            state.loggedBytes += bytes
            return state.loggedBytes > Self.logLimit
        }
        if isFlood { stop(cause: "flooded its output with over \(Self.logLimit >> 20) MB and was stopped") }
    }

    private func enforceMemoryLimit() {
        if let use = pid.flatMap(MemoryUse.init), use.resident > memoryLimit {
            stop(cause: "used more than its \(memoryLimit >> 20) MB of memory and was stopped")
        }
    }

}
