import FoundationEssentials
import Glibc
import TenonGGUF
import TenonSupport

/// A file of weights that is read in passing, from the disk or from the hub.
struct Shard: Sendable {
    /// Passes on the bytes of a range, in order.
    typealias Reader = @Sendable (Range<Int>, _ take: ([UInt8]) async throws -> Void) async throws -> Void

    let name: String
    let size: Int
    /// What the bytes must hash to, if nobody has checked that yet.
    var sha256: String?
    var isRemote: Bool = false
    let read: Reader

    func bytes(_ range: Range<Int>) async throws -> [UInt8] {
        var bytes: [UInt8] = []
        try await read(range) { bytes += $0 }
        return bytes
    }
}

extension Shard {
    init(_ url: URL) throws {
        let file = try File(reading: url)
        self.init(name: url.path, size: url.fileSize ?? 0) { range, take in
            for start in stride(from: range.lowerBound, to: range.upperBound, by: 4 << 20) {
                let count = min(4 << 20, range.upperBound - start)
                let bytes = try await offPool { try file.read(count, at: start) }
                guard bytes.count == count else { throw TenonError(invalidModel: url.path, "it is truncated") }
                try Task.checkCancellation()
                try await take(bytes)
            }
        }
    }
}
