import Foundation

/// Counts what has been read from a client and not yet answered, and holds the reader back when that is too much.
///
/// So a client that stops reading replies stops being read, and memory stays bounded.
final class Backlog: @unchecked Sendable {
    private static let mostBytes: Int = 16 << 20
    /// A small request may have a large reply, so their number is bounded too.
    private static let mostRequests: Int = 1024

    private let condition = NSCondition()
    private var bytes: Int = 0
    private var requests: Int = 0

    /// Blocks until there is room. Call it only on the reader's own thread.
    func add(bytes count: Int) {
        condition.withLock {
            while bytes >= Self.mostBytes || requests >= Self.mostRequests { condition.wait() }
            bytes += count
            requests += 1
        }
    }

    func remove(bytes count: Int) {
        condition.withLock {
            bytes -= count
            requests -= 1
            condition.signal()
        }
    }
}
