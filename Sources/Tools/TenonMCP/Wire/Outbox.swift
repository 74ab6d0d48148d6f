import Dispatch
import Glibc
import Synchronization
import TenonJSON
import TenonSupport

/// Writes messages a line each, whole and in order, and never makes its caller wait for the reader.
final class Outbox: Sendable {
    private let queue = DispatchQueue(label: "tenon.mcp.outbox")
    private let file: Mutex<File?>

    init(_ file: File) { self.file = Mutex(file) }

    /// A message for a peer that has gone is dropped. It is the reading side that notices.
    func send(_ json: JSON) {
        queue.async { [self] in Self.withoutPipeSignal { try? file.withLock { $0 }?.write(json.text() + "\n") } }
    }

    func send(_ message: RPCMessage) { send(message.json) }

    /// Runs `finish` once everything before has been written.
    func flush(then finish: @escaping @Sendable () -> Void) { queue.async(execute: finish) }

    /// Lets the file go once everything before has been written.
    func close(then finish: @escaping @Sendable () -> Void = {}) {
        queue.async { [self] in
            file.withLock { $0 = nil }
            finish()
        }
    }

    /// A write to a closed pipe would end an app that has not set the signal aside, and a library must not do so for it.
    private static func withoutPipeSignal(_ write: () -> Void) {
        var pipeSignal = sigset_t()
        var previous = sigset_t()
        var noWait = timespec()
        sigaddset(&pipeSignal, SIGPIPE)
        pthread_sigmask(SIG_BLOCK, &pipeSignal, &previous)
        write()
        sigtimedwait(&pipeSignal, nil, &noWait)
        pthread_sigmask(SIG_SETMASK, &previous, nil)
    }
}
