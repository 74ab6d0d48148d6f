import FoundationEssentials
import Synchronization
import TenonSupport

/// The one HTTP client, on libcurl. It keeps connections open for later requests.
///
/// It honours the usual variables for proxies (`https_proxy`, `no_proxy`) and certificates (`SSL_CERT_FILE`,
/// `SSL_CERT_DIR`, `CURL_CA_BUNDLE`).
package final class HTTPClient: HTTPTransport {
    private static let maximumIdleConnections: Int = 8

    private let environment: [String: String]
    private let idle = Mutex<[CurlConnection]>([])

    package init(environment: [String: String] = ProcessInfo.processInfo.environment) { self.environment = environment }

    package func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        guard request.url.isWebAddress else {
            throw TenonError(.invalidInput, "A URL must start with http:// or https:// and name a host.")
        }
        for (name, value) in request.headers.fields where (name + value).utf8.contains(where: { $0 < 0x20 }) {
            throw TenonError(.invalidInput, "The header \(name.debugDescription) holds a control character. Remove it.")
        }
        let connection = try idle.withLock { $0.popLast() } ?? CurlConnection()
        let transfer = try CurlTransfer(request, environment: environment, over: connection) { [weak self] in
            self?.idle.withLock { if $0.count < Self.maximumIdleConnections { $0.append(connection) } }
        }
        let head = try await transfer.head()
        return HTTPResponse(status: head.status, headers: head.headers, nextChunk: transfer.nextChunk)
    }
}
