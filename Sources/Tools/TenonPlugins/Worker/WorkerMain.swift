import CTenonWorker
import Glibc
import Synchronization
import TenonJSON
import TenonSupport

/// The whole life of a worker process, entered from a C constructor in place of the app's `main`.
@_cdecl("tenon_worker_main")
package func workerMain() {
    let socket = Socket(adopting: TENON_WORKER_CHANNEL)
    let sending = Mutex(())
    let runner = Runner { message in
        let bytes = Packet(message).bytes
        sending.withLock { _ in _ = socket.send(bytes[...], waiting: true) }
    }
    var buffer = Socket.ReceiveBuffer()
    do {
        while socket.receive(into: &buffer) > 0 {
            while let packet = try Packet.take(from: &buffer.bytes) {
                // No thread has started yet, so every later one inherits the sandbox.
                if let setUp = packet.setUp {
                    try WorkerSetUp(JSONReader(JSON(parsing: setUp), source: "set-up")).apply()
                }
                if let message = packet.hostMessage { runner.send(message) }
            }
        }
    } catch {
        runner.stop(cause: "could not start. \(error)")
        // A program's host reads only its standard streams and its status.
        try? File(adopting: STDERR_FILENO, name: "standard error").write("\(error)\n")
        _exit(126)
    }
}
