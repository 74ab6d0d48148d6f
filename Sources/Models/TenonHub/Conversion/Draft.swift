import Dispatch
import FoundationEssentials
import Glibc
import Synchronization
import TenonGGUF
import TenonSupport

/// A GGUF file that is filled in as a checkpoint's bytes go by, on all cores. The checkpoint itself is never stored.
///
/// A mark beside the file says how far it has come, so that an interrupted download goes on from there.
struct Draft: Sendable {
    /// Some rows of a tensor.
    struct Piece: Sendable {
        /// Where they lie in their shard.
        let source: Range<Int>
        /// Where they go in the GGUF file.
        let destination: Int
        let convert: @Sendable (ArraySlice<UInt8>) throws -> [UInt8]
    }

    private struct Mark: Codable, Sendable {
        /// Tells one model, revision and quantization from another.
        let identity: String
        var shard: Int = 0
        var offset: Int = 0
        /// The state of the shard's hash at that offset.
        var hash: [UInt8] = SHA256().state
    }

    private static let batchSize: Int = 32 << 20

    private let url: URL
    private let file: File
    private let progress: PullProgress.Handler

    /// The files that a draft takes up.
    static func files(at url: URL) -> [URL] { [url, url.appendingPathExtension("mark")] }

    private var markURL: URL { Self.files(at: url)[1] }

    init(at url: URL, progress: @escaping PullProgress.Handler) throws {
        self.url = url
        self.progress = progress
        file = try File(url, flags: O_WRONLY | O_CREAT | O_NOFOLLOW)
    }

    /// - Parameters:
    ///   - size: That of the finished file.
    ///   - fixed: What comes from no shard, by its place in the file.
    ///   - shards: Each with its pieces.
    func fill(size: Int, fixed: [Int: [UInt8]], from shards: [(shard: Shard, pieces: [Piece])]) async throws {
        let identity = SHA256.hexDigest(of: (fixed[0] ?? []) + shards.compactMap(\.shard.sha256).joined().utf8)
        var mark = Mark(identity: identity)
        if let saved = try? JSONDecoder().decode(Mark.self, from: Data(contentsOf: markURL)),
            saved.identity == identity,
            shards.allSatisfy({ $0.shard.sha256 != nil }), shards.indices.contains(saved.shard),
            (0...shards[saved.shard].shard.size).contains(saved.offset), url.fileSize == size
        {
            mark = saved
        } else {
            unlink(markURL.path)
            guard ftruncate(file.descriptor, 0) == 0 else { throw TenonError(cannot: "write \(url.path)") }
            try url.requireSpace(for: size)
            // The room is taken now, so that nothing else can fill the disk in the middle of a long download.
            let status = try await offPool { posix_fallocate(file.descriptor, 0, size) }
            guard status == 0 else { throw TenonError(cannot: "write \(url.path)", errno: status) }
        }
        try await offPool { for (offset, bytes) in fixed { try file.write(bytes, at: offset) } }
        for (shard, pieces) in shards[mark.shard...] {
            try await convert(pieces.sorted { $0.source.lowerBound < $1.source.lowerBound }, of: shard, from: mark)
            mark = Mark(identity: identity, shard: mark.shard + 1)
        }
    }

    /// Converts each batch while the next arrives.
    private func convert(_ pieces: [Piece], of shard: Shard, from mark: Mark) async throws {
        var waiting = pieces.drop { $0.source.lowerBound < mark.offset }
        var start = mark.offset
        var bytes: [UInt8] = []
        var running = Task { () throws -> Mark in mark }

        func submit() async throws {
            let ready = waiting.prefix { $0.source.upperBound <= start + bytes.count }
            waiting = waiting.dropFirst(ready.count)
            let end = min(waiting.first?.source.lowerBound ?? .max, start + bytes.count)
            let earlier = try await running.value
            running = Task { [bytes] in try await offPool { try store(ready, from: bytes, after: earlier, upTo: end) } }
            bytes = Array(bytes[(end - start)...])
            start = end
            progress(PullProgress(shard.isRemote ? .downloading : .converting, shard.name, end, of: shard.size))
        }

        do {
            try await shard.read(start..<shard.size) { more in
                bytes += more
                if bytes.count >= Self.batchSize, waiting.first?.source.upperBound ?? 0 <= start + bytes.count {
                    try await submit()
                }
            }
        } catch {
            try? await submit()
            _ = await running.result
            throw error
        }
        try await submit()
        let hash = SHA256(state: try await running.value.hash)
        guard shard.sha256 == nil || shard.sha256 == hash?.hexDigest else {
            for part in Self.files(at: url) { unlink(part.path) }
            throw TenonError(
                .downloadFailed,
                "\(shard.name) does not match its SHA-256, so what came of it was deleted. Pull it again.")
        }
    }

    /// `bytes` start at the mark. Returns the mark at `end`, once all before that is on the disk.
    private func store(_ pieces: ArraySlice<Piece>, from bytes: [UInt8], after mark: Mark, upTo end: Int) throws -> Mark
    {
        let hash = Mutex(SHA256(state: mark.hash) ?? SHA256())
        let failure = Mutex<(any Error)?>(nil)
        DispatchQueue.concurrentPerform(iterations: pieces.count + 1) { index in
            guard index > 0 else { return hash.withLock { $0.update(bytes[..<(end - mark.offset)]) } }
            let piece = pieces[pieces.startIndex + index - 1]
            do {
                let source = bytes[(piece.source.lowerBound - mark.offset)...].prefix(piece.source.count)
                try file.write(piece.convert(source), at: piece.destination)
            } catch {
                failure.withLock { $0 = error }
            }
        }
        if let error = failure.withLock({ $0 }) { throw error }
        guard fdatasync(file.descriptor) == 0 else { throw TenonError(cannot: "write \(url.path)") }
        let next = Mark(identity: mark.identity, shard: mark.shard, offset: end, hash: hash.withLock { $0.state })
        try File.replace(markURL) { try $0.write(JSONEncoder().encode(next)) }
        return next
    }
}
