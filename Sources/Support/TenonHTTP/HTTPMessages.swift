package import FoundationEssentials

/// A request to make. Redirects are never followed, since that could carry its credentials to another host.
package struct HTTPRequest: Sendable {
    package var method: String
    package var url: URL
    package var headers: HTTPHeaders
    package var body: [UInt8]?
    /// Where the URL's host is, if that has been looked up already.
    package var addresses: [IPAddress] = []
    /// If this is set, a compressed body is unpacked, and it breaks off soon after this many bytes are waiting.
    package var unpackingLimit: Int?
    /// The Unix socket to connect to, in place of the URL's host.
    package var socketPath: String?
    /// How long the server may stay silent, before or during its response.
    package var timeout: Duration

    package init(
        _ method: String, _ url: URL, headers: HTTPHeaders = HTTPHeaders(), body: [UInt8]? = nil, timeout: Duration
    ) {
        self.method = method
        self.url = url
        self.headers = headers
        self.body = body
        self.timeout = timeout
    }
}

/// A server's way to answer one request. Writing never waits for the client.
package protocol HTTPResponder: Sendable {
    /// Answers in one piece.
    func send(status: Int, headers: [String: String], body: String)
    /// Sends a server-sent event. The first starts the response, with status 200 and these headers.
    func send(event: String?, named name: String?, headers: [String: String])
}

extension HTTPResponder {
    package func send(event: String?, headers: [String: String]) { send(event: event, named: nil, headers: headers) }
}

/// The start of a response, and a way to read the rest. Dropping it closes the connection.
package struct HTTPResponse: Sendable {
    package let status: Int
    package let headers: HTTPHeaders
    /// Waits for more of the body, and gives `nil` at its end. Nothing is received until it is asked for.
    package let nextChunk: @Sendable () async throws -> [UInt8]?

    package init(status: Int, headers: HTTPHeaders, nextChunk: @escaping @Sendable () async throws -> [UInt8]?) {
        self.status = status
        self.headers = headers
        self.nextChunk = nextChunk
    }

    /// Reads the body until it ends or has more than `limit` bytes.
    package func body(stoppingPast limit: Int) async throws -> [UInt8] {
        var body: [UInt8] = []
        while body.count <= limit, let chunk = try await nextChunk() { body += chunk }
        return body
    }
}

/// Header fields, whose names are compared in any case.
package struct HTTPHeaders: Sendable {
    package private(set) var fields: [(name: String, value: String)] = []

    package init(_ fields: [String: String] = [:]) {
        for (name, value) in fields.sorted(by: <) { self[name] = value }
    }

    package subscript(name: String) -> String? {
        get { fields.first { $0.name.lowercased() == name.lowercased() }?.value }
        set {
            fields.removeAll { $0.name.lowercased() == name.lowercased() }
            if let newValue { fields.append((name, newValue)) }
        }
    }
}

/// Why a request got no whole response.
package enum HTTPError: Error, Equatable, CustomStringConvertible {
    case timedOut
    /// The connection could not be made, or broke.
    case failed(reason: String)

    /// Continues a sentence such as "Cannot reach the server: …".
    package var description: String { if case .failed(let reason) = self { reason } else { "it stopped answering" } }
}

/// Something that answers requests.
package protocol HTTPTransport: Sendable {
    /// Sends a request, and returns once its response has begun. Throws ``HTTPError`` or `CancellationError`.
    func send(_ request: HTTPRequest) async throws -> HTTPResponse
}
