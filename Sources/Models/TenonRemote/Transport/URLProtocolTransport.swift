import Foundation
import FoundationNetworking
import TenonHTTP

/// Offers each request to an app's own `URLProtocol` classes first, which is how apps stub a server in their tests.
struct URLProtocolTransport: HTTPTransport {
    private let classes: [URLProtocol.Type]
    private let fallback: HTTPClient

    init(classes: [AnyClass], fallback: HTTPClient) {
        let builtIn = URLSessionConfiguration.ephemeral.protocolClasses ?? []
        self.classes = classes.filter { own in !builtIn.contains { $0 == own } }.compactMap { $0 as? URLProtocol.Type }
        self.fallback = fallback
    }

    func send(_ request: HTTPRequest) async throws -> HTTPResponse {
        guard !classes.isEmpty else { return try await fallback.send(request) }
        var converted = URLRequest(url: request.url, timeoutInterval: request.timeout / .seconds(1))
        converted.httpMethod = request.method
        converted.httpBody = request.body.map { Data($0) }
        for (name, value) in request.headers.fields { converted.setValue(value, forHTTPHeaderField: name) }
        guard let chosen = classes.first(where: { $0.canInit(with: converted) }) else {
            return try await fallback.send(request)
        }
        let receiver = Receiver()
        let loader = chosen.init(request: converted, cachedResponse: nil, client: receiver)
        loader.startLoading()
        defer { loader.stopLoading() }
        return try await receiver.response()
    }
}

/// Collects what a `URLProtocol` loads.
private final class Receiver: NSObject, URLProtocolClient {
    private let parts = AsyncThrowingStream<(head: HTTPURLResponse?, body: Data), any Error>.makeStream()

    func response() async throws -> HTTPResponse {
        var head: HTTPURLResponse?
        let (chunks, sink) = AsyncStream<[UInt8]>.makeStream()
        for try await part in parts.stream {
            head = head ?? part.head
            sink.yield(Array(part.body))
        }
        sink.finish()
        try Task.checkCancellation()
        guard let head else { throw HTTPError.failed(reason: "it sent no answer") }
        let headers = HTTPHeaders(head.allHeaderFields as? [String: String] ?? [:])
        return HTTPResponse(status: head.statusCode, headers: headers) { await chunks.first { _ in true } }
    }

    func urlProtocol(_: URLProtocol, didReceive response: URLResponse, cacheStoragePolicy: URLCache.StoragePolicy) {
        parts.continuation.yield((response as? HTTPURLResponse, Data()))
    }

    func urlProtocol(_: URLProtocol, didLoad data: Data) { parts.continuation.yield((nil, data)) }

    func urlProtocolDidFinishLoading(_: URLProtocol) { parts.continuation.finish() }

    func urlProtocol(_: URLProtocol, didFailWithError error: any Error) {
        let isTimeout = (error as? URLError)?.code == .timedOut
        parts.continuation.finish(
            throwing: isTimeout ? HTTPError.timedOut : .failed(reason: error.localizedDescription))
    }

    func urlProtocol(_: URLProtocol, wasRedirectedTo: URLRequest, redirectResponse: URLResponse) {}
    func urlProtocol(_: URLProtocol, cachedResponseIsValid: CachedURLResponse) {}
    func urlProtocol(_: URLProtocol, didReceive: URLAuthenticationChallenge) {}
    func urlProtocol(_: URLProtocol, didCancel: URLAuthenticationChallenge) {}
}
