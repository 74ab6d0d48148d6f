package import Foundation
import TenonSupport

/// An empty folder that is deleted when the last reference to it goes.
package final class ScratchFolder: Sendable {
    package let url: URL = FileManager.default.temporaryDirectory.appending(path: "tenon-test-\(UUID())")

    package init() throws { try File.createFolder(url) }

    deinit { try? FileManager.default.removeItem(at: url) }

    package subscript(path: String) -> URL { url.appending(path: path) }

    /// The names in the folder, hidden ones included.
    package var names: [String] { ((try? FileManager.default.contentsOfDirectory(atPath: url.path)) ?? []).sorted() }

    @discardableResult
    package func write(_ text: String, to path: String) throws -> URL {
        try File.createFolder(self[path].deletingLastPathComponent())
        try Data(text.utf8).write(to: self[path])
        return self[path]
    }
}
