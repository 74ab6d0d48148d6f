import Dispatch
package import FoundationEssentials
import Glibc
import Synchronization
import TenonCPU
import TenonEngine
import TenonGGUF
package import TenonSupport

/// The state of instructions and tool definitions that a model has read, kept for later processes.
///
/// Each file is replaced whole and checked when read, so processes need no lock and damage is only a miss.
/// A file holds ``signature``, a little-endian checksum of eight bytes, and the engine's own export.
package struct DiskCache: Sendable {
    /// Names the state that one engine has after reading some tokens with one model.
    struct Key {
        let digest: String

        init(engine: any Engine, tokens: [Token]) {
            let origin = Array("\(engine.name)\0\(engine.modelIdentity)\0".utf8)
            digest = SHA256.hexDigest(of: origin + tokens.withUnsafeBytes(Array.init))
        }

        init(digest: String) { self.digest = digest }
    }

    package struct Entry: Sendable {
        package let url: URL
        package let size: Int
        package let lastUse: Date
    }

    package static let defaultLimit: Int = 2_000_000_000
    /// Its last character is the format's version.
    private static let signature: [UInt8] = Array("TENONKV1".utf8)
    private static let headerSize: Int = 16
    /// A partial file of this age belongs to a process that was killed.
    private static let abandonedAge: TimeInterval = 600

    private static let writer = DispatchQueue(label: "tenon.cache")
    /// The files that wait for the writer.
    private static let pending = Mutex<Set<URL>>([])

    package let folder: URL
    package let limit: Int

    package init(home: Home, limit: Int = defaultLimit) {
        folder = home.cache.appending(path: "prefixes")
        self.limit = limit
    }

    /// The stored prefixes and sketches, the most recently used first.
    package var entries: [Entry] {
        files(withExtension: "kv").sorted { $0.lastUse > $1.lastUse }
    }

    /// Deletes everything, and returns the prefixes that there were.
    @discardableResult
    package func clear() throws(TenonError) -> [Entry] {
        let removed = entries
        for file in removed + files(withExtension: "partial") where unlink(file.url.path) != 0 && errno != ENOENT {
            throw TenonError(cannot: "delete \(file.url.path)")
        }
        return removed
    }

    /// Whether a prefix is stored. Asking counts as a use.
    func contains(_ key: Key) -> Bool {
        Self.pending.withLock { $0.contains(url(for: key)) } || utimes(url(for: key).path, nil) == 0
    }

    /// Passes intact state to `accept`, and deletes a file that is damaged or that it refuses.
    func read(_ key: Key, accept: (UnsafeRawBufferPointer) -> Bool) -> Bool {
        guard let (file, state) = open(key) else { return false }
        if withExtendedLifetime(file, { accept(state) }) { return true }
        unlink(url(for: key).path)
        return false
    }

    /// The state lasts as long as the file does.
    private func open(_ key: Key) -> (file: MappedFile, state: UnsafeRawBufferPointer)? {
        guard utimes(url(for: key).path, nil) == 0 else { return nil }
        if let file = try? MappedFile(url(for: key)) {
            let state = UnsafeRawBufferPointer(rebasing: file.bytes.dropFirst(Self.headerSize))
            if file.bytes.starts(with: Self.header(for: state, under: key)) { return (file, state) }
        }
        unlink(url(for: key).path)
        return nil
    }

    /// Waits for the files that are still being written, as a process should before it ends.
    package static func finishWriting() async {
        await withCheckedContinuation { done in writer.async { done.resume() } }
    }

    /// Writes on another thread. A cache that cannot be written only makes the next process slower, so a failure is no error.
    func store(_ state: Data, under key: Key) {
        guard Self.pending.withLock({ $0.insert(url(for: key)).inserted }) else { return }
        Self.writer.async {
            try? write(state, under: key)
            Self.pending.withLock { _ = $0.remove(url(for: key)) }
        }
    }

    /// Lets the embedded engine keep its smaller copy of the output matrix here.
    func provideSketch(for engine: any Engine) {
        guard let engine = engine as? CPUEngine, engine.gainsFromSketch else { return }
        let key = Key(engine: engine, tokens: [])
        var stored = open(key)
        if stored == nil, isWritable, let sketch = engine.makeSketch() {
            try? write(sketch, under: key)
            stored = open(key)
        }
        if let stored { engine.useSketch(stored.state, in: stored.file) }
    }

    private var isWritable: Bool {
        (try? File.createFolder(folder, permissions: 0o700)) != nil && access(folder.path, W_OK) == 0
    }

    func write(_ state: Data, under key: Key) throws {
        var room = limit - state.count - Self.headerSize
        guard room >= 0 else { return }
        try File.createFolder(folder, permissions: 0o700)
        for file in files(withExtension: "partial") where -file.lastUse.timeIntervalSinceNow > Self.abandonedAge {
            unlink(file.url.path)
        }
        for entry in entries {
            room -= entry.size
            if room < 0 { unlink(entry.url.path) }
        }
        try File.replace(url(for: key), permissions: 0o600) { file in
            try file.write(state.withUnsafeBytes { Self.header(for: $0, under: key) })
            try file.write(state)
        }
    }

    private func url(for key: Key) -> URL { folder.appending(path: "\(key.digest).kv") }

    private func files(withExtension suffix: String) -> [Entry] {
        let names: [String] = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
        return names.filter { $0.hasSuffix(".\(suffix)") }.compactMap { name in
            let url = folder.appending(path: name)
            var status = stat()
            guard stat(url.path, &status) == 0 else { return nil }
            let seconds = Double(status.st_mtim.tv_sec) + Double(status.st_mtim.tv_nsec) / 1e9
            return Entry(url: url, size: Int(status.st_size), lastUse: Date(timeIntervalSince1970: seconds))
        }
    }

    /// The checksum covers the key, so a file under another's name is damage too. It runs at the speed of memory,
    /// where a cryptographic hash would take longer than the rest of the request.
    private static func header(for state: UnsafeRawBufferPointer, under key: Key) -> [UInt8] {
        func mix(_ sum: UInt64, _ word: UInt64) -> UInt64 {
            let product: UInt64 = (sum ^ word) &* 0x9E37_79B9_7F4A_7C15
            return product ^ product >> 32
        }
        var sum: UInt64 = key.digest.utf8.reduce(UInt64(state.count)) { mix($0, UInt64($1)) }
        var offset = 0
        while offset + 8 <= state.count {
            sum = mix(sum, state.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
            offset += 8
        }
        sum = state[offset...].reduce(sum) { mix($0, UInt64($1)) }
        return signature + withUnsafeBytes(of: sum.littleEndian, Array.init)
    }
}
