import Dispatch
import Glibc
import Synchronization

/// Turns Ctrl-C, SIGTERM and SIGHUP into cancellation.
///
/// Signals are caught rather than ignored or blocked, since child processes would inherit either of those.
enum Interrupts {
    /// How long cancelled work gets to clean up before the process ends regardless.
    private static let grace: DispatchTimeInterval = .milliseconds(800)

    /// A handler may do almost nothing, so it passes the signal through this pipe.
    private static let channel: [Int32] = {
        var ends: [Int32] = [-1, -1]
        pipe(&ends)
        for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
        return ends
    }()

    private static let interceptor = Mutex<(@Sendable () -> Void)?>(nil)

    /// Runs the whole command.
    static func cancelling(_ work: @escaping @Sendable () async -> ExitStatus) async -> ExitStatus {
        let source: any DispatchSourceRead = DispatchSource.makeReadSource(fileDescriptor: channel[0])
        signal(SIGPIPE) { _ in }
        for number in [SIGINT, SIGTERM] { signal(number) { Interrupts.forward($0) } }
        if !isIgnored(SIGHUP) { signal(SIGHUP) { Interrupts.forward($0) } }
        let task = Task(operation: work)
        source.setEventHandler { @Sendable in
            var number: UInt8 = 0
            guard read(channel[0], &number, 1) == 1 else { return }
            if number == SIGINT, let intercept = interceptor.withLock({ $0 }) { return intercept() }
            task.cancel()
            DispatchQueue.global().asyncAfter(deadline: .now() + grace) { _exit(ExitStatus.interrupted.rawValue) }
        }
        source.activate()
        defer { withExtendedLifetime(source) {} }
        return await task.value
    }

    /// Whether the command was started with a signal ignored, as `nohup` does.
    private static func isIgnored(_ number: Int32) -> Bool {
        let previous = signal(number, SIG_IGN)
        return unsafeBitCast(previous, to: Int.self) == unsafeBitCast(SIG_IGN, to: Int.self)
    }

    /// Runs in a signal handler, so it must not allocate, and must leave `errno` as it found it.
    private static func forward(_ signal: Int32) {
        let saved = errno
        var byte = UInt8(truncatingIfNeeded: signal)
        _ = write(channel[1], &byte, 1)
        errno = saved
    }

    /// Runs a part of the command that Ctrl-C cancels alone.
    static func confined<Value: Sendable>(_ work: @escaping @Sendable () async throws -> Value) async throws -> Value {
        let task = Task(operation: work)
        interceptor.withLock { $0 = { task.cancel() } }
        defer { interceptor.withLock { $0 = nil } }
        return try await withTaskCancellationHandler {
            try await task.value
        } onCancel: {
            task.cancel()
        }
    }
}
