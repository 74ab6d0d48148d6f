import Foundation
import TenonHTTP

/// One request and its response, between the task that answers and the connection's thread, which waits for it.
final class Exchange: HTTPResponder, @unchecked Sendable {
    struct Head {
        let status: Int
        let headers: [String: String]
        /// A stream of events has none.
        let length: Int?
    }

    static let bodyLimit: Int = 16 << 20
    /// A client that leaves this much of a stream unread is cut off.
    private static let unreadLimit: Int = 8 << 20
    /// How often a waiting thread looks whether its client is still there, in seconds.
    private static let checkInterval: Double = 0.1
    /// A stream that is silent for this long gets a comment, so that neither end takes it for dead.
    private static let heartbeat: Duration = .seconds(15)

    let method: String
    let path: String
    let headers: HTTPHeaders
    let start = ContinuousClock.now
    /// Complete before the answering task starts. It is `nil` if it was over the limit.
    private(set) var body: [UInt8]? = []
    /// Added to the response. It is set before the answering task starts.
    var extraHeaders: [String: String] = [:]

    private let socket: Int32
    private var receivedCount: Int = 0
    /// Guards all that follows.
    private let condition = NSCondition()
    private var head: Head?
    private var unread: ArraySlice<UInt8> = []
    private var isOver: Bool = false
    private var task: Task<Void, Never>?
    private var notes: [String] = []

    init(method: String, path: String, headers: HTTPHeaders, socket: Int32) {
        self.method = method
        self.path = path
        self.headers = headers
        self.socket = socket
    }

    /// The response's status, once it has begun.
    var status: Int? { condition.withLock { head?.status } }

    /// What the log says of the request, beside its route.
    var remarks: [String] { condition.withLock { notes } }

    func remark(_ text: String) { condition.withLock { notes.append(text) } }

    // MARK: Answering

    func send(status: Int, headers: [String: String], body: String) {
        update {
            guard head == nil else { return }
            head = Head(status: status, headers: headers.merging(extraHeaders) { $1 }, length: body.utf8.count)
            unread += body.utf8
        }
    }

    func send(event: String?, headers: [String: String]) {
        update {
            let own = ["Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no"]
            head =
                head
                ?? Head(status: 200, headers: own.merging(headers) { $1 }.merging(extraHeaders) { $1 }, length: nil)
            guard !isOver else { return }
            unread += (event.map { "data: \($0)\n\n" } ?? ":\n\n").utf8
            isOver = unread.count > Self.unreadLimit
        }
        if condition.withLock({ isOver }) { cancel() }
    }

    func cancel() { condition.withLock { task }?.cancel() }

    private func update(_ change: () -> Void) {
        condition.withLock {
            change()
            condition.signal()
        }
    }

    // MARK: The connection's thread

    /// Adds to the body, and returns whether it is worth reading on.
    func receive(_ bytes: UnsafeRawBufferPointer) -> Bool {
        receivedCount += bytes.count
        if receivedCount > Self.bodyLimit { body = nil } else { body?.append(contentsOf: bytes) }
        // No answer can be sent in the middle of a body, so some more is read and dropped.
        return receivedCount <= 4 * Self.bodyLimit
    }

    func start(_ respond: @escaping @Sendable (Exchange) async -> Void) {
        condition.withLock {
            task = Task {
                await respond(self)
                update { (isOver, task) = (true, nil) }
            }
        }
    }

    /// Returns `nil` if the client leaves first.
    func waitForHead() -> Head? {
        condition.withLock {
            while head == nil, !isOver, waitWhileConnected() {}
            return head
        }
    }

    /// Waits for more of the response, and returns its size, or `nil` at the end.
    func read(into buffer: UnsafeMutableRawBufferPointer) -> Int? {
        condition.withLock {
            let deadline = ContinuousClock.now + Self.heartbeat
            while unread.isEmpty {
                guard !isOver, waitWhileConnected() else { return nil }
                if unread.isEmpty, .now > deadline { unread += ":\n\n".utf8 }
            }
            let part = unread.prefix(buffer.count)
            buffer.copyBytes(from: part)
            unread = part.count == unread.count ? [] : unread.dropFirst(part.count)
            return part.count
        }
    }

    private func waitWhileConnected() -> Bool {
        if condition.wait(until: .now + Self.checkInterval) { return true }
        var byte: UInt8 = 0
        let count = recv(socket, &byte, 1, Int32(MSG_PEEK | MSG_DONTWAIT))
        return count > 0 || (count < 0 && errno == EAGAIN)
    }
}
