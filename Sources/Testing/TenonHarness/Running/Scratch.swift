import FoundationEssentials
import Glibc
import TenonPlugins
import TenonSupport

/// Two empty folders for a plugin to work in, deleted when the last reference to them goes.
final class Scratch: Sendable {
    private let root: URL = FileManager.default.temporaryDirectory.resolvingSymlinksInPath()
        .appending(path: "tenon-scratch-\(UUID())")

    /// The working directory.
    var url: URL { root.appending(path: "work") }
    /// Stands in for the plugin's private folder.
    var data: URL { root.appending(path: "data") }

    init() throws { for folder in [root, url, data] { try File.createFolder(folder, permissions: 0o700) } }

    deinit { try? FileManager.default.removeItem(at: root) }

    /// Writes the files that an example needs.
    func furnish(with files: [(path: String, text: String)]) throws {
        for (path, text) in files {
            let file = url.appending(path: path)
            try File.createFolder(file.deletingLastPathComponent())
            try File(file, flags: O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW).write(text)
        }
    }

    /// The sandbox knows the folders by their identity, so they stay.
    func empty() throws { for item in url.children + data.children { try FileManager.default.removeItem(at: item) } }

    /// The text without the folders' place, which differs from one trial to the next.
    func relativizing(_ text: String) -> String {
        text.contains(root.path) ? text.replacing(root.path, with: "") : text
    }
}
