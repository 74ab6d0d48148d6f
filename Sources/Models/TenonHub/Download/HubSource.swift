import FoundationEssentials
import Glibc
import TenonGGUF
import TenonSupport

/// One commit of a repository on the hub, whose files are downloaded into a folder as they are asked for.
struct HubSource: ModelSource {
    private static let writeSize: Int = 2 << 20
    /// How many requests in a row may bring nothing new.
    private static let attempts: Int = 3
    private static let largestBlob: Int = 64 << 20

    private var repository: HubRepository
    private var listedPaths: [String]?
    private let client: HubClient
    private let cache: HuggingFaceCache
    private let folder: URL
    private let progress: PullProgress.Handler

    /// Fixes the commit, so that a push during the download cannot mix two versions.
    init(
        _ repository: HubRepository, client: HubClient, cache: HuggingFaceCache, folder: URL,
        progress: @escaping PullProgress.Handler
    ) async throws {
        (self.repository, self.client, self.cache, self.folder, self.progress) = (
            repository, client, cache, folder, progress
        )
        if let configuration = try await client.describe("config.json", in: repository) {
            self.repository.revision = configuration.commit ?? repository.revision
        } else {
            let listing = try await client.list(repository)
            self.repository.revision = listing.commit ?? repository.revision
            listedPaths = listing.paths
        }
    }

    var name: String { repository.description }

    func paths() async throws -> [String] {
        if let listedPaths { return listedPaths }
        return try await client.list(repository).paths
    }

    func shard(_ path: String) async throws -> Shard? {
        guard let (size, sha256, copy) = try await locate(path) else { return nil }
        return try copy.map(Shard.init)
            ?? Shard(name: path, size: size, sha256: sha256, isRemote: true) { range, take in
                try await read(path, range, of: size, take: take)
            }
    }

    func file(_ path: String) async throws -> URL? {
        guard let (size, sha256, copy) = try await locate(path) else { return nil }
        if let copy { return copy }
        let url = place(of: path)
        let partial = url.appendingPathExtension("partial")
        try await download(path, size: size, to: partial)
        guard try await matches(partial, sha256, name: path) else {
            unlink(partial.path)
            throw TenonError(
                .downloadFailed, "\(path) of \(name) does not match its SHA-256, so it was deleted. Pull it again.")
        }
        guard rename(partial.path, url.path) == 0 else { throw TenonError(cannot: "write \(url.path)") }
        return url
    }

    private func place(of path: String) -> URL { folder.appending(path: "\(repository.revision)/\(path)") }

    /// What the hub says of a file, with any sound copy that this machine has.
    private func locate(_ path: String) async throws -> (size: Int, sha256: String?, copy: URL?)? {
        guard let description = try await client.describe(path, in: repository) else { return nil }
        guard let size = description.size, (0...1 << 44).contains(size) else {
            throw client.failure("it gives no size for \(path)", repository)
        }
        let cached = cache.snapshot(at: repository.revision)?.appending(path: path)
        for case let copy? in [cached, description.sha256.map(cache.blob), place(of: path)]
            .removingDuplicates(by: \.self) where copy.fileSize == size
        {
            if try await matches(copy, description.sha256, name: path) { return (size, description.sha256, copy) }
        }
        return (size, description.sha256, nil)
    }

    /// Appends whatever the file at `url` still lacks.
    private func download(_ path: String, size: Int, to url: URL) async throws {
        try File.createFolder(url.deletingLastPathComponent())
        if url.fileSize ?? 0 > size { unlink(url.path) }
        let file = try File(url, flags: O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW)
        var length = url.fileSize ?? 0
        try url.requireSpace(for: size - length)

        var pending: [UInt8] = []
        func flush() async throws {
            try await offPool { [pending] in try file.write(pending) }
            length += pending.count
            pending.removeAll(keepingCapacity: true)
            if size > Self.writeSize { progress(PullProgress(.downloading, path, length, of: size)) }
        }
        do {
            try await read(path, length..<size, of: size) { piece in
                pending += piece
                if pending.count >= Self.writeSize { try await flush() }
            }
        } catch {
            try? await flush()
            throw error
        }
        try await flush()
        try await offPool { _ = fsync(file.descriptor) }
    }

    /// Passes on a range of a file, and asks again for the rest whenever the connection drops.
    private func read(_ path: String, _ range: Range<Int>, of size: Int, take: ([UInt8]) async throws -> Void)
        async throws
    {
        struct HasEnough: Error {}
        var rest = range
        var fruitlessRequests = 0
        while !rest.isEmpty {
            let start = rest.lowerBound
            var position = start
            var failure: TenonError?
            do {
                // A server that ignores the range sends the whole file.
                try await client.read(path, in: repository, range: rest) {
                    position = 0
                } onBody: { piece in
                    let wanted = (position..<position + piece.count).clamped(to: rest)
                    guard position + piece.count <= size else {
                        throw client.failure("\(path) is longer than it was said to be", repository)
                    }
                    if !wanted.isEmpty {
                        try await take(Array(piece[(wanted.lowerBound - position)...].prefix(wanted.count)))
                        rest = wanted.upperBound..<rest.upperBound
                    }
                    position += piece.count
                    if position > range.upperBound { throw HasEnough() }
                }
            } catch is HasEnough {
                return
            } catch let error as TenonError where error.code == .downloadFailed {
                failure = error
            }
            fruitlessRequests = rest.lowerBound > start ? 0 : fruitlessRequests + 1
            guard fruitlessRequests < Self.attempts else {
                throw failure ?? client.failure("\(path) ends early", repository)
            }
            if fruitlessRequests > 0 { try await Task.sleep(for: .milliseconds(500 * fruitlessRequests)) }
        }
    }

    private func matches(_ url: URL, _ sha256: String?, name: String) async throws -> Bool {
        guard let sha256 else { return true }
        return try await offPoolCancellable { cancellation in
            let file = try File(reading: url)
            let size = url.fileSize ?? 0
            var hash = SHA256()
            // A repository in git's SHA-256 format names a small file by its hash as a blob.
            var blob = size < Self.largestBlob ? SHA256() : nil
            blob?.update(Array("blob \(size)\0".utf8))
            var done = 0
            while case let piece = try file.read(upTo: 1 << 20), !piece.isEmpty {
                try cancellation.check()
                hash.update(piece)
                blob?.update(piece)
                done += piece.count
                progress(PullProgress(.verifying, name, done, of: size))
            }
            return [hash.hexDigest, blob?.hexDigest].contains(sha256)
        }
    }
}
