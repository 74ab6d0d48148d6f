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
    /// So much of a body that nobody wants is read and dropped, since a client may not listen until it has sent it.
    static let unwantedBodyLimit: Int = 1 << 20
    private static let longestUpload: Duration = .seconds(120)
    /// A request is cancelled once so much of its stream has lain unread for so long, or the most has piled up.
    private static let unreadLimit: (bytes: Int, time: Duration, most: Int) = (8 << 20, .seconds(5), 128 << 20)
    /// How often a waiting thread looks whether its client is still there, in seconds.
    private static let checkInterval: Double = 0.1
    /// A stream that is silent for this long gets a comment, so that neither end takes it for dead.
    private static let heartbeat: Duration = .seconds(15)

    let method: String
    let path: String
    let headers: HTTPHeaders
    let start = ContinuousClock.now
    /// The client's address.
    let peer: String
    /// Added to the response. It is set before the answering task starts.
    var extraHeaders: [String: String] = [:]

    private let socket: Int32
    private var receivedCount: Int = 0
    /// Guards all that follows.
    private let condition = NSCondition()
    /// It is `nil` unless the request has been admitted and its body is within the limit.
    private var body: [UInt8]?
    private var place: Admissions.Place?
    private var head: Head?
    private var unread: ArraySlice<UInt8> = []
    private var lastRead = ContinuousClock.now
    private var wasSwamped: Bool = false
    private var isClosed: Bool = false
    private var task: Task<Void, Never>?
    private var notes: [String] = []

    init(method: String, path: String, headers: HTTPHeaders, socket: Int32) {
        self.method = method
        self.path = path
        self.headers = headers
        self.socket = socket
        peer = IPAddress(peerOf: socket)?.description ?? ""
    }

    /// The size of the body, if the headers give one.
    var declaredLength: Int? { headers["Content-Length"].map { Int($0) ?? .max } }

    /// The response's status, once it has begun.
    var status: Int? { condition.withLock { head?.status } }

    /// Whether the request was cancelled because its client did not keep up with the stream.
    var isSwamped: Bool { condition.withLock { wasSwamped } }

    /// What the log says of the request, beside its route.
    var remarks: [String] { condition.withLock { notes } }

    func remark(_ text: String) { condition.withLock { notes.append(text) } }

    /// Has the body kept. The place is held until the request has been answered or abandoned.
    func admit(to place: Admissions.Place) { condition.withLock { (self.place, body) = (place, []) } }

    /// Gives the place back early, for a request that goes on without working.
    func leavePlace() { condition.withLock { place = nil } }

    /// Hands the body over, once.
    func takeBody() throws(Rejection) -> [UInt8] {
        guard let body = condition.withLock({ body.take() }) else { throw .tooLarge }
        return body
    }

    // MARK: Answering

    func send(status: Int, headers: [String: String], body: String) {
        update {
            guard head == nil else { return }
            head = Head(status: status, headers: headers.merging(extraHeaders) { $1 }, length: body.utf8.count)
            unread += body.utf8
        }
    }

    /// An event of any size is taken, and so is the error with which a cancelled request ends.
    func send(event: String?, named name: String?, headers: [String: String]) {
        update {
            let own = ["Content-Type": "text/event-stream", "Cache-Control": "no-cache", "X-Accel-Buffering": "no"]
            head =
                head
                ?? Head(status: 200, headers: own.merging(headers) { $1 }.merging(extraHeaders) { $1 }, length: nil)
            guard !isClosed else { return }
            if unread.isEmpty { lastRead = .now }
            let limit = Self.unreadLimit
            if unread.count > (.now - lastRead > limit.time ? limit.bytes : limit.most) { wasSwamped = true }
            unread += (name.map { "event: \($0)\n" } ?? "").utf8
            unread += (event.map { "data: \($0)\n\n" } ?? ":\n\n").utf8
        }
        if isSwamped { cancel() }
    }

    func cancel() { condition.withLock { task }?.cancel() }

    @discardableResult
    private func update<Value>(_ change: () -> Value) -> Value {
        condition.withLock {
            defer { condition.signal() }
            return change()
        }
    }

    // MARK: The connection's thread

    /// Adds to the body, and returns whether it is worth reading on.
    func receive(_ bytes: UnsafeRawBufferPointer) -> Bool {
        receivedCount += bytes.count
        return condition.withLock {
            if receivedCount > Self.bodyLimit { body = nil } else { body?.append(contentsOf: bytes) }
            // No answer can be sent in the middle of a body, so some more is read and dropped.
            let limit = place == nil ? Self.unwantedBodyLimit : 4 * Self.bodyLimit
            return receivedCount <= limit && .now - start < Self.longestUpload
        }
    }

    /// Starts the answering task. If that outlasts the connection, it calls `didEnd`.
    func start(
        _ respond: @escaping @Sendable (Exchange) async -> Void, didEnd: @escaping @Sendable (Exchange) -> Void
    ) {
        condition.withLock {
            task = Task {
                await respond(self)
                let isLast = update {
                    (task, place) = (nil, nil)
                    return isClosed
                }
                if isLast { didEnd(self) }
            }
        }
    }

    /// Notes that the connection is done with the request, and returns whether the answering task is too.
    func close() -> Bool {
        defer { cancel() }
        return condition.withLock {
            (isClosed, unread) = (true, [])
            if task == nil { (place, body) = (nil, nil) }
            return task == nil
        }
    }

    /// Returns `nil` if the client leaves first. A whole response waits for its task, whose place is then free again.
    func waitForHead() -> Head? {
        condition.withLock {
            while task != nil, head == nil || head?.length != nil {
                guard waitWhileConnected() else { return nil }
            }
            return head
        }
    }

    /// Waits for more of the response, and returns its size, or `nil` at the end.
    func read(into buffer: UnsafeMutableRawBufferPointer) -> Int? {
        condition.withLock {
            let deadline = ContinuousClock.now + Self.heartbeat
            while unread.isEmpty {
                guard task != nil, waitWhileConnected() else { return nil }
                if unread.isEmpty, .now > deadline { unread += ":\n\n".utf8 }
            }
            let part = unread.prefix(buffer.count)
            buffer.copyBytes(from: part)
            unread = part.count == unread.count ? [] : unread.dropFirst(part.count)
            lastRead = .now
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
