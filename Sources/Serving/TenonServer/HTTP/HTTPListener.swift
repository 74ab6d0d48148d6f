import CMicroHTTP
import Glibc
import Synchronization
import TenonHTTP
import TenonSupport

/// Accepts HTTP requests through libmicrohttpd. Each connection has a thread, so a slow client holds up no other.
final class HTTPListener: @unchecked Sendable {
    /// What a server does with requests.
    struct Handlers: Sendable {
        /// Sees a request before its body is read, and may answer it there and then.
        let screen: @Sendable (Exchange) -> Void
        let respond: @Sendable (Exchange) async -> Void
        /// Called once the connection and `respond` are both done with a request.
        let didEnd: @Sendable (Exchange) -> Void
    }

    static let mostConnections: Int = 512
    private static let idleSeconds: UInt32 = 60

    private let handlers: Handlers
    private var daemon: OpaquePointer?
    private let exchanges = Mutex<[ObjectIdentifier: Exchange]>([:])

    init(address: IPAddress, port: UInt16, handlers: Handlers) throws {
        self.handlers = handlers
        daemon = address.socketAddress(port: port).withUnsafeBytes { bytes in
            tenon_http_start(
                bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self), UInt32(Self.mostConnections),
                Self.idleSeconds,
                { context, connection, path, method, _, upload, count, slot in
                    guard let context, let connection, let path, let method, let count, let slot else { return .NO }
                    let listener = Unmanaged<HTTPListener>.fromOpaque(context).takeUnretainedValue()
                    guard let exchange = Exchange.at(slot.pointee) else {
                        let exchange = listener.open(
                            connection, method: String(cString: method), path: String(cString: path))
                        slot.pointee = Unmanaged.passUnretained(exchange).toOpaque()
                        return exchange.readsOn ? .YES : listener.queueResponse(of: exchange, on: connection)
                    }
                    guard count.pointee > 0 else { return listener.answer(exchange, on: connection) }
                    defer { count.pointee = 0 }
                    return exchange.receive(UnsafeRawBufferPointer(start: upload, count: count.pointee))
                        ? .YES : .NO
                },
                { context, _, slot, _ in
                    guard let context, let exchange = Exchange.at(slot?.pointee) else { return }
                    Unmanaged<HTTPListener>.fromOpaque(context).takeUnretainedValue().close(exchange)
                }, Unmanaged.passUnretained(self).toOpaque())
        }
        guard daemon != nil else {
            throw TenonError(
                .fileAccess,
                "Cannot listen on \(address):\(port): \(String(cString: strerror(errno))). Choose another --port or --host."
            )
        }
    }

    var port: UInt16 {
        var address = sockaddr_in6()
        var size = socklen_t(MemoryLayout<sockaddr_in6>.size)
        withUnsafeMutableBytes(of: &address) {
            _ = getsockname(tenon_http_listener(daemon), $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &size)
        }
        return address.sin6_port.bigEndian
    }

    /// Cancels the running requests, gives them a moment to say so, and closes every connection.
    func stop() async {
        for exchange in exchanges.withLock({ $0.values }) { exchange.cancel() }
        _ = try? await offPool { [self] in
            for _ in 0..<30 where !exchanges.withLock({ $0.isEmpty }) { usleep(10_000) }
            MHD_stop_daemon(daemon)
        }
    }

    private func open(_ connection: OpaquePointer, method: String, path: String) -> Exchange {
        var headers = HTTPHeaders()
        withUnsafeMutablePointer(to: &headers) { headers in
            _ = MHD_get_connection_values(
                connection, .HEADER_KIND,
                { headers, _, name, value in
                    guard let name, let value else { return .YES }
                    headers?.assumingMemoryBound(to: HTTPHeaders.self).pointee[String(cString: name)] = String(
                        cString: value)
                    return .YES
                }, headers)
        }
        let exchange = Exchange(method: method, path: path, headers: headers, socket: tenon_http_socket(connection))
        exchanges.withLock { $0[ObjectIdentifier(exchange)] = exchange }
        handlers.screen(exchange)
        return exchange
    }

    private func close(_ exchange: Exchange) {
        if exchange.close() { end(exchange) }
    }

    private func end(_ exchange: Exchange) {
        handlers.didEnd(exchange)
        exchanges.withLock { $0[ObjectIdentifier(exchange)] = nil }
    }

    private func answer(_ exchange: Exchange, on connection: OpaquePointer) -> MHD_Result {
        if exchange.status == nil { exchange.start(handlers.respond) { self.end($0) } }
        return queueResponse(of: exchange, on: connection)
    }

    private func queueResponse(of exchange: Exchange, on connection: OpaquePointer) -> MHD_Result {
        guard let head = exchange.waitForHead() else { return .NO }
        let response = MHD_create_response_from_callback(
            head.length.map(UInt64.init) ?? .max, 32 << 10,
            { context, _, buffer, room in
                Exchange.at(context)?.read(into: UnsafeMutableRawBufferPointer(start: buffer, count: room)) ?? -1
            }, Unmanaged.passUnretained(exchange).toOpaque(), nil)
        defer { MHD_destroy_response(response) }
        for (name, value) in head.headers { MHD_add_response_header(response, name, value) }
        return MHD_queue_response(connection, UInt32(head.status), response)
    }
}

extension Exchange {
    /// Whether the body is to be read. A stranger is answered at once, and so is a refused request with much to send.
    fileprivate var readsOn: Bool {
        guard let status else { return true }
        let length = declaredLength ?? (headers["Transfer-Encoding"] == nil ? 0 : .max)
        return ![401, 403].contains(status) && length <= Self.unwantedBodyLimit
    }

    fileprivate static func at(_ pointer: UnsafeMutableRawPointer?) -> Exchange? {
        pointer.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }
}
