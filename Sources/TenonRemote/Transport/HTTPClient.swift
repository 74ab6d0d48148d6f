import Foundation
import FoundationNetworking
import Synchronization

/// Gives an HTTP response piece by piece as it arrives, which `URLSession` on Linux offers only through a delegate.
struct HTTPClient: Sendable {
    enum Piece: Sendable {
        case head(HTTPURLResponse)
        case body(Data)
    }

    typealias Pieces = AsyncThrowingStream<Piece, any Error>

    private let session: URLSession
    private let relay = Relay()

    init(_ configuration: URLSessionConfiguration) {
        let configuration: URLSessionConfiguration = configuration.copy() as? URLSessionConfiguration ?? configuration
        // A server batches concurrent requests, so the default of six connections would hold it back.
        configuration.httpMaximumConnectionsPerHost = max(configuration.httpMaximumConnectionsPerHost, 256)
        configuration.urlCache = nil
        session = URLSession(configuration: configuration, delegate: relay, delegateQueue: nil)
    }

    /// Starts a request. Dropping the stream, or cancelling the task that reads it, closes the connection.
    func send(_ request: URLRequest) -> Pieces {
        let task: URLSessionDataTask = session.dataTask(with: request)
        let (pieces, continuation) = Pieces.makeStream()
        relay.readers.withLock { $0[task.taskIdentifier] = continuation }
        continuation.onTermination = { if case .cancelled = $0 { task.cancel() } }
        task.resume()
        return pieces
    }
}

private final class Relay: NSObject, URLSessionDataDelegate, Sendable {
    let readers = Mutex<[Int: HTTPClient.Pieces.Continuation]>([:])

    func urlSession(
        _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
        completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
        if let response = response as? HTTPURLResponse { pass(.head(response), from: dataTask) }
        completionHandler(.allow)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        pass(.body(data), from: dataTask)
    }

    /// A redirect would carry the key and the conversation to an address that the user never named.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        pass(.head(response), from: task)
        completionHandler(nil)
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
        completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
        completionHandler(.cancelAuthenticationChallenge, nil)
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        readers.withLock { $0.removeValue(forKey: task.taskIdentifier) }?.finish(throwing: error)
    }

    private func pass(_ piece: HTTPClient.Piece, from task: URLSessionTask) {
        readers.withLock { $0[task.taskIdentifier] }?.yield(piece)
    }
}
