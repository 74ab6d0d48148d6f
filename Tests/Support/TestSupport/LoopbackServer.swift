package import Foundation
import Synchronization
package import TenonJSON
import TenonSupport

/// An HTTP server on a free loopback port that a test scripts byte by byte. It stops when the last reference goes.
///
/// Each connection carries one request, and the handler runs on a thread of its own, so it may sleep.
package final class LoopbackServer: Sendable {
    package struct Request: Sendable {
        /// How many requests came before this one.
        package let number: Int
        package let method: String
        /// With its query, as it was sent.
        package let path: String
        /// By their names in lower case.
        package let headers: [String: String]
        package let body: [UInt8]

        package var json: JSON { (try? JSON(parsing: body)) ?? .null }
    }

    /// Writes a response. The connection closes when the handler returns, however much it has written.
    package struct Response: Sendable {
        fileprivate let socket: File

        /// Sends a whole response.
        package func send(status: Int = 200, headers: [String: String] = [:], body: some Collection<UInt8>) {
            begin(status: status, headers: ["Content-Length": "\(body.count)"].merging(headers) { $1 })
            write(body)
        }

        package func begin(status: Int = 200, headers: [String: String] = [:]) {
            let fields = headers.map { "\($0): \($1)\r\n" }.joined()
            write("HTTP/1.1 \(status) Status\r\nConnection: close\r\n\(fields)\r\n".utf8)
        }

        package func write(_ bytes: some Sequence<UInt8>) {
            let bytes = Array(bytes)
            _ = Glibc.send(socket.descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL))
        }

        /// Stays silent until the client hangs up.
        package func stall() { while (try? socket.read(upTo: 1024))?.isEmpty == false {} }
    }

    private final class Log: Sendable {
        let requests = Mutex<[Request]>([])
        let kind = Mutex<JSON?>(nil)
    }

    package let url: URL
    private let listener: File
    private let log = Log()

    /// The requests so far, in order.
    package var requests: [Request] { log.requests.withLock { $0 } }

    package init(handler: @escaping @Sendable (Request, Response) -> Void) throws {
        listener = File(adopting: socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0), name: "port")
        url = try Self.listen(on: listener.descriptor)
        Thread.detachNewThread { [listener, log] in
            while case let descriptor = accept(listener.descriptor, nil, nil), descriptor >= 0 || errno == EINTR {
                _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
                let socket = File(adopting: descriptor, name: "connection")
                Thread.detachNewThread {
                    if let request = Self.receive(from: socket, into: log) {
                        handler(request, Response(socket: socket))
                    }
                    // A child process that a test started meanwhile may hold a copy of the descriptor.
                    shutdown(descriptor, Int32(SHUT_RDWR))
                }
            }
        }
    }

    deinit { stop() }

    /// Sets the answer to a session's question whether a change is wanted. By default it is the one that raises no objection.
    ///
    /// Such questions never reach the handler, and are not among the ``requests``.
    package func find(change: Bool) { log.kind.withLock { $0 = change ? "change" : "look" } }

    /// Refuses further connections.
    package func stop() { shutdown(listener.descriptor, Int32(SHUT_RDWR)) }

    private static func listen(on descriptor: Int32) throws -> URL {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isListening = withUnsafeMutablePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(descriptor, $0, size) == 0 && Glibc.listen(descriptor, 64) == 0
                    && getsockname(descriptor, $0, &size) == 0
            }
        }
        guard isListening, let url = URL(string: "http://127.0.0.1:\(address.sin_port.bigEndian)") else {
            throw TenonError(cannot: "listen on a loopback port")
        }
        return url
    }

    private static func receive(from socket: File, into log: Log) -> Request? {
        var bytes: [UInt8] = []
        func readMore() -> Bool {
            let chunk: [UInt8] = (try? socket.read(upTo: 1 << 16)) ?? []
            bytes += chunk
            return !chunk.isEmpty
        }
        var blankLine: Range<Int>?
        while blankLine == nil, readMore() { blankLine = bytes.firstRange(of: Array("\r\n\r\n".utf8)) }
        guard let blankLine else { return nil }
        let lines = String(decoding: bytes[..<blankLine.lowerBound], as: UTF8.self).split(
            separator: "\r\n")
        guard let words = lines.first?.split(separator: " "), words.count == 3 else { return nil }
        var headers: [String: String] = [:]
        for field in lines.dropFirst().map({ $0.split(separator: ": ", maxSplits: 1) }) where field.count == 2 {
            headers[field[0].lowercased()] = String(field[1])
        }
        while bytes.count < blankLine.upperBound + (headers["content-length"].flatMap { Int($0) } ?? 0), readMore() {}
        let schema = (try? JSON(parsing: bytes[blankLine.upperBound...]))?["response_format"]?["json_schema"]?["schema"]
        if let kinds = schema?["properties"]?["kind"]?["enum"]?.array, kinds.contains("change") {
            Response(socket: socket).stream(says(JSON.object(["kind": log.kind.withLock { $0 } ?? kinds[0]]).text()))
            return nil
        }
        return log.requests.withLock { requests in
            requests.append(
                Request(
                    number: requests.count, method: String(words[0]), path: String(words[1]), headers: headers,
                    body: Array(bytes[blankLine.upperBound...])))
            return requests.last
        }
    }
}
