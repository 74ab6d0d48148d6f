import FoundationEssentials
import TenonSupport

/// What Hugging Face's own libraries have downloaded of one repository. Tenon reads it and never writes to it.
struct HuggingFaceCache: Sendable {
    private let folder: URL

    init(_ repository: HubRepository, environment: [String: String]) {
        let candidates: [(variable: String, path: String)] = [
            ("HF_HUB_CACHE", "."), ("HF_HOME", "hub"), ("XDG_CACHE_HOME", "huggingface/hub"),
            ("HOME", ".cache/huggingface/hub"),
        ]
        let root: String? = candidates.lazy.compactMap { name, path in environment[name].map { "\($0)/\(path)" } }.first
        folder = URL(filePath: "\(root ?? "/dev/null")/models--\(repository.owner)--\(repository.name)").standardized
    }

    /// Where the cache keeps a large file, whichever commit it was downloaded at.
    func blob(_ sha256: String) -> URL { folder.appending(path: "blobs/\(sha256)") }

    /// The folder of a commit, a branch or a tag, if the cache has one. It may hold only some of the files.
    func snapshot(at revision: String) -> URL? {
        let commit: String? = try? TextFile(folder.appending(path: "refs/\(revision)"), limit: 1024).text
        let snapshot: URL = folder.appending(path: "snapshots/\(commit?.filter(\.isHexDigit) ?? revision)")
        return snapshot.contents.isEmpty ? nil : snapshot
    }
}
