import CTenonWorker
import Glibc
import TenonSupport

/// One end of a local stream socket. Unlike a pipe, writing to it after the other end has gone raises no signal.
struct Socket: Sendable {
    /// Bytes that have been read and not yet used.
    struct ReceiveBuffer {
        var bytes: ArraySlice<UInt8> = []
        fileprivate var chunk = [UInt8](repeating: 0, count: 1 << 16)
    }

    let file: File

    var descriptor: Int32 { file.descriptor }

    init(adopting descriptor: Int32) { file = File(adopting: descriptor, name: "a worker's socket") }

    static func pair() throws -> (Socket, Socket) {
        var ends: (Int32, Int32) = (-1, -1)
        let failure = tenon_socket_pair(&ends.0, &ends.1)
        guard failure == 0 else { throw TenonError(cannot: "start a worker", errno: failure) }
        return (Socket(adopting: ends.0), Socket(adopting: ends.1))
    }

    /// Waits for bytes and adds them to the buffer. Returns how many came, which is zero once the other end has gone.
    func receive(into buffer: inout ReceiveBuffer) -> Int {
        var count: Int
        repeat { count = read(descriptor, &buffer.chunk, buffer.chunk.count) } while count < 0 && errno == EINTR
        if buffer.bytes.startIndex > 0 { buffer.bytes = Array(buffer.bytes)[...] }
        buffer.bytes += buffer.chunk.prefix(max(count, 0))
        return max(count, 0)
    }

    /// Sends bytes and returns those that did not fit. If the other end has gone they are dropped: its reader notices.
    @discardableResult
    func send(_ bytes: ArraySlice<UInt8>, waiting: Bool) -> ArraySlice<UInt8> {
        let flags = Int32(MSG_NOSIGNAL | (waiting ? 0 : MSG_DONTWAIT))
        var rest = bytes
        while !rest.isEmpty {
            let sent = rest.withUnsafeBytes { Glibc.send(descriptor, $0.baseAddress, $0.count, flags) }
            if sent < 0, errno != EINTR { return errno == EAGAIN ? rest : [] }
            rest = rest.dropFirst(max(sent, 0))
        }
        return []
    }
}
