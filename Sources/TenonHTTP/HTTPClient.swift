package import Foundation
package import FoundationNetworking
import Synchronization

/// Gives an HTTP response piece by piece as it arrives, which `URLSession` on Linux offers only through a delegate.
package struct HTTPClient: Sendable {
    package enum Piece: Sendable {
        case head(HTTPURLResponse)
        case body(Data)
    }

    package typealias Pieces = AsyncThrowingStream<Piece, any Error>

    private let session: URLSession
    private let relay = Relay()

    package init(_ configuration: URLSessionConfiguration) {
        let configuration: URLSessionConfiguration = configuration.copy() as? URLSessionConfiguration ?? configuration
        // A server batches concurrent requests, so the default of six connections would hold it back.
        configuration.httpMaximumConnectionsPerHost = max(configuration.httpMaximumConnectionsPerHost, 256)
        configuration.urlCache = nil
        session = URLSession(configuration: configuration, delegate: relay, delegateQueue: nil)
    }

    /// Starts a request. Dropping the stream, or cancelling the task that reads it, closes the connection.
    package func send(_ request: URLRequest) -> Pieces {
        let task: URLSessionDataTask = session.dataTask(with: request)
        let (pieces, continuation) = Pieces.makeStream()
        relay.readers.withLock { $0[task.taskIdentifier] = continuation }
        // Foundation traps if a task is cancelled in the middle of a callback, so cancelling takes its turn among them.
        continuation.onTermination = { [callbacks = session.delegateQueue] reason in
            if case .cancelled = reason { callbacks.addOperation { task.cancel() } }
        }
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

    /// The caller sees a redirect as a response, since following one could carry its credentials to another host.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        guard task.state == .running else { return }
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
