import FoundationEssentials
import Glibc
import PluginSQL
import TenonSDK

/// Where the indexes of all roots are kept. Those that have gone unused longest make room.
struct IndexFolder {
    private static let mostIndexes: Int = 50
    /// For all but the one in use.
    private static let mostBytes: Int = 1 << 30
    /// In seconds. An index holds its files' text, which should not outlive them for ever.
    private static let longestUnused: Int = 90 * 86_400

    private let folder: String?
    private let name: String

    init(for root: Root) {
        folder = PluginHost.dataFolder.map { $0 + "/search" }
        // Those who see other hidden files of one root must not share an index.
        let digest = Index.digest(of: root.path, PluginHost.setting("unhide") ?? "")
        name = "\(String(UInt(bitPattern: digest), radix: 16))-\(Index.version).sqlite"
    }

    /// Lends the root's index. A damaged one is built anew, and if none can be stored, one in memory serves.
    func withIndex<Result>(_ body: (Index) async throws -> Result) async throws -> Result {
        guard let folder else { return try await body(Index(at: nil)) }
        mkdir(folder, 0o700)
        let path = "\(folder)/\(name)"
        do {
            do {
                return try await body(open(path, in: folder))
            } catch let error as SQLiteError where error.isCorruption {
                Self.remove(path)
                return try await body(open(path, in: folder))
            }
        } catch let error where error is SQLiteError || access(folder, W_OK) != 0 {
            PluginHost.log("Cannot keep the index in \(folder), so this search is slow. \(error)", level: .warning)
            return try await body(Index(at: nil))
        }
    }

    private func open(_ path: String, in folder: String) throws -> Index {
        let now = time(nil)
        let others = ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? [])
            .filter { $0 != name && $0.hasSuffix(".sqlite") }.compactMap { Self.status(of: "\(folder)/\($0)") }
        var bytes = 0
        for (rank, other) in zip(2..., others.sorted { $0.used > $1.used }) {
            if rank > Self.mostIndexes || bytes + other.size > Self.mostBytes || now - other.used > Self.longestUnused {
                Self.remove(other.path)
            } else {
                bytes += other.size
            }
        }
        // The file's time says when it was last used, to the hour.
        let isRecent = Self.status(of: path).map { now - $0.used < 3_600 } ?? true
        let index = try Index(at: path)
        if !isRecent { try index.database.execute("PRAGMA user_version = \(Index.version)") }
        return index
    }

    private static func status(of path: String) -> (path: String, size: Int, used: Int)? {
        var status = stat()
        return stat(path, &status) == 0 ? (path, status.st_size, status.st_mtim.tv_sec) : nil
    }

    private static func remove(_ path: String) {
        for suffix in ["-journal", Index.lockSuffix, ""] { unlink(path + suffix) }
    }
}
