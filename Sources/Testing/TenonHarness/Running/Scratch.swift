import FoundationEssentials
import Glibc
import TenonPlugins
import TenonSupport

/// A private folder for a plugin to work in, deleted when the last reference to it goes.
final class Scratch: Sendable {
    let url: URL = FileManager.default.temporaryDirectory.resolvingSymlinksInPath()
        .appending(path: "tenon-scratch-\(UUID())")

    init() throws { try File.createFolder(url, permissions: 0o700) }

    deinit { try? FileManager.default.removeItem(at: url) }

    /// Writes the files that an example needs.
    func furnish(for example: Example) throws {
        for (path, text) in example.files {
            let file = url.appending(path: path)
            try File.createFolder(file.deletingLastPathComponent())
            try File(file, flags: O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW).write(text)
        }
    }

    func empty() throws {
        // The sandbox knows the private folder by its identity, so that stays.
        let data = url.appending(path: "data")
        for item in url.children.filter({ $0.path != data.path || !data.isFolder }) + data.children {
            try FileManager.default.removeItem(at: item)
        }
    }
}
