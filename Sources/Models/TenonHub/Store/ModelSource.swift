import FoundationEssentials
import Glibc
import TenonSupport

/// Somewhere that a model's files come from.
protocol ModelSource: Sendable {
    /// What messages call the model.
    var name: String { get }

    /// The path of every file.
    func paths() async throws -> [String]

    /// A sound local copy of a file, or `nil` if the model has no such file. The path is a confined one.
    func file(_ path: String) async throws -> URL?

    /// A file of weights, which need not be on this machine.
    func shard(_ path: String) async throws -> Shard?
}

/// A model that is already on this machine.
struct FolderSource: ModelSource {
    let name: String
    private let folder: URL

    init(_ folder: URL, name: String? = nil) {
        self.folder = folder
        self.name = name ?? folder.path
    }

    /// A name that changes whenever one of the folder's files does, so that it is converted again.
    var fingerprint: String {
        let states = folder.contents.map { file in
            let modified = file.fileStatus?.st_mtim ?? timespec()
            return "\(file.path) \(file.fileSize ?? 0) \(modified.tv_sec).\(modified.tv_nsec)"
        }
        return "\(name.plainFileName)-\(SHA256.hexDigest(of: states.joined(separator: "\n").utf8).prefix(12))"
    }

    /// The bytes of all the files, at any depth.
    var size: Int { paths().reduce(0) { $0 + (file($1)?.fileSize ?? 0) } }

    func paths() -> [String] {
        (try? FileManager.default.subpathsOfDirectory(atPath: folder.path)) ?? []
    }

    func shard(_ path: String) throws -> Shard? { try file(path).map(Shard.init) }

    func file(_ path: String) -> URL? {
        let url = folder.appending(path: path)
        return url.fileSize == nil ? nil : url
    }
}

extension String {
    /// The last step of a path, cut down to what the name of a repository may hold.
    var plainFileName: String {
        let last = split(separator: "/").last ?? ""
        let plain = last.filter { $0.isASCII && ($0.isLetter || $0.isNumber || "._-".contains($0)) }
        return plain.firstMatch(of: /\w.{0,79}/).map { String($0.0) } ?? "model"
    }
}
