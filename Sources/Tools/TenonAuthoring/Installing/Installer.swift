import Foundation
import TenonJSON
package import TenonPlugins
package import TenonSupport

/// Copies plugins into Tenon's home, and removes them.
package enum Installer {
    /// Copies a plugin into the home, with the grants in `options`, replacing an earlier one of its name.
    package static func install(_ file: PluginFile, _ manifest: Manifest, options: Plugin.Options) throws -> PluginFile
    {
        let folder = options.home.plugins.appending(path: manifest.name)
        let draft = options.home.plugins.appending(path: ".\(UUID()).partial")
        let name = file.url.isBindingManifest ? "\(manifest.name).json" : "lib\(manifest.name).so"
        let record = try record(for: manifest, options: options)
        try File.createFolder(draft)
        defer { try? FileManager.default.removeItem(at: draft) }
        if let library = file.boundLibrary, var binding = try TextFile(file.url).json().object {
            try copy(library, to: draft.appending(path: library.lastPathComponent))
            binding["library"] = "./\(library.lastPathComponent)"
            try File.replace(draft.appending(path: name), with: JSON.object(binding).text(.indented(2)) + "\n")
        } else {
            try copy(file.url, to: draft.appending(path: name))
        }
        try File.replace(draft.appending(path: Installation.recordName), with: record.text(.indented(2)) + "\n")
        if folder.exists { try remove(manifest.name, from: options.home) }
        guard rename(draft.path, folder.path) == 0 else { throw TenonError(cannot: "install \(folder.path)") }
        return PluginFile(url: folder.appending(path: name), origin: .installed)
    }

    package static func remove(_ name: String, from home: Home) throws {
        let names: [String] = home.plugins.children.map(\.lastPathComponent).filter(\.isIdentifier)
        guard names.contains(name) else {
            let hint =
                PluginFile.bundledNames.contains(name) ? " It comes with Tenon." : name.suggestion(from: names)
            throw TenonError(.pluginNotFound, "No installed plugin is named '\(name)'.\(hint)")
        }
        // Renamed first, so that an interrupted removal leaves no half of a plugin.
        let remains: URL = home.plugins.appending(path: ".\(UUID()).removed")
        guard rename(home.plugins.appending(path: name).path, remains.path) == 0 else {
            throw TenonError(cannot: "remove the plugin \(name)")
        }
        try FileManager.default.removeItem(at: remains)
    }

    private static func record(for manifest: Manifest, options: Plugin.Options) throws -> JSON {
        try options.checkConfiguration(against: [manifest])
        if let stray = options.secrets.first(where: { !manifest.secrets.contains($0) }) {
            throw TenonError(
                .invalidInput,
                "The plugin \(manifest.name) has no secret named '\(stray)'.\(stray.suggestion(from: manifest.secrets))"
            )
        }
        let settings: [(String, JSON)] =
            manifest.resolvingPaths(in: options.configuration(of: manifest), from: options.workingDirectory)
            .sorted { $0.key < $1.key }.map { ($0, .string($1)) }
        return [
            "version": JSON(Installation.version), "permissions": try options.grantedPermissions().json,
            "config": .object(JSON.Object(settings)),
            "secrets": .array(options.secrets.map(JSON.string)),
        ]
    }

    private static func copy(_ source: URL, to destination: URL) throws {
        let original = try File(reading: source)
        try File.replace(destination) { copy in
            while case let chunk = try original.read(upTo: 1 << 20), !chunk.isEmpty { try copy.write(chunk) }
        }
    }
}
