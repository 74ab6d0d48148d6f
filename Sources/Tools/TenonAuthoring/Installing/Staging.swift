package import Foundation
import TenonJSON
import TenonPlugins
import TenonSupport

/// A folder in which a plugin's files are gathered, and which is deleted when the last reference to it goes.
package final class Staging: Sendable {
    package let url: URL

    init(in parent: URL = FileManager.default.temporaryDirectory) throws {
        url = parent.resolvingSymlinksInPath().appending(path: ".\(UUID()).partial")
        try File.createFolder(url)
    }

    deinit { try? FileManager.default.removeItem(at: url) }

    /// Copies a plugin in under its own name, with the library or the program that its manifest names by a relative path.
    func add(_ file: PluginFile, named name: String) throws -> URL {
        let target = url.appending(path: file.url.isBindingManifest ? "\(name).json" : "lib\(name).so")
        guard file.url.isBindingManifest, var manifest = try TextFile(file.url).json().object else {
            try copy(file.url, to: target)
            return target
        }
        if let (key, companion) = try Self.companion(of: file) {
            let name = companion.lastPathComponent.replacing(/^\W|[^A-Za-z0-9_.+\-]/, with: "_")
            try copy(companion, to: url.appending(path: name))
            manifest[key] = .string("./\(name)")
        }
        try File.replace(target, with: JSON.object(manifest).text(.indented(2)) + "\n")
        return target
    }

    /// The file that a manifest names by a relative path, with the key that names it.
    static func companion(of file: PluginFile) throws -> (key: String, url: URL)? {
        guard file.url.isBindingManifest else { return nil }
        guard let command = try TextFile(file.url).json()["command"]?.string else {
            return file.boundLibrary.map { ("library", $0) }
        }
        return command.contains("/") && !command.hasPrefix("/")
            ? ("command", file.url.deletingLastPathComponent().appending(path: command)) : nil
    }

    private func copy(_ source: URL, to destination: URL) throws {
        let original = try File(reading: source)
        try File.replace(destination, permissions: 0o777) { copy in
            while case let chunk = try original.read(upTo: 1 << 20), !chunk.isEmpty { try copy.write(chunk) }
        }
    }
}

extension URL {
    var sha256: String { get throws { SHA256.hexDigest(of: try Data(contentsOf: self)) } }
}
