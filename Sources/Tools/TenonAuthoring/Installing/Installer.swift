import Foundation
import TenonJSON
package import TenonPlugins
package import TenonSupport

/// Copies plugins into Tenon's home, and removes them.
package enum Installer {
    /// Puts a plugin and its record in place in one step, so that a failure leaves any earlier one as it was.
    package static func install(_ candidate: Candidate, with record: Installation, in home: Home) throws -> PluginFile {
        let folder = home.plugins.appending(path: candidate.manifest.name)
        let draft = try Staging(in: home.plugins)
        defer { withExtendedLifetime((draft, candidate)) {} }
        let main = try draft.add(candidate.file, named: candidate.manifest.name)
        var record = record
        record.source = candidate.source
        record.source?.sha256 = try main.sha256
        try File.replace(
            draft.url.appending(path: Installation.recordName), with: record.json.text(.indented(2)) + "\n")
        if folder.exists {
            try File.exchange(draft.url, with: folder)
        } else if rename(draft.url.path, folder.path) != 0 {
            throw TenonError(cannot: "install \(folder.path)")
        }
        return PluginFile(url: folder.appending(path: main.lastPathComponent), origin: .installed)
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

}

extension Installation {
    /// Adds what `options` give to a plugin.
    package mutating func add(from options: Plugin.Options, for manifest: Manifest) throws {
        try options.checkConfiguration(against: [manifest])
        let options = options.narrowed(to: manifest.name)
        if let stray = options.secrets.first(where: { !manifest.secrets.contains($0) }) {
            throw TenonError(
                .invalidInput,
                "The plugin \(manifest.name) has no secret named '\(stray)'.\(stray.suggestion(from: manifest.secrets))"
            )
        }
        permissions = permissions.union(try options.grantedPermissions())
        secrets = (secrets + options.secrets).removingDuplicates(by: \.self)
        configuration.merge(
            manifest.resolvingPaths(in: options.configuration(of: manifest), from: options.workingDirectory)
        ) { $1 }
    }

    /// What a plugin declares and was not given here, each as the end of "It needs to …", with the flags that give it.
    package func wants(of manifest: Manifest, in file: PluginFile, options: Plugin.Options) -> (
        needs: [String], flags: String
    ) {
        var record = self
        record.permissions.programs += manifest.programs(beside: file, options: options)
        let missing = record.lack(for: manifest, options: options)
        let names = manifest.secrets.filter { !secrets.contains($0) }
        let flags = [missing.flags].filter { !$0.isEmpty } + names.map { "--secret \($0.shellQuoted)" }
        return (missing.needs + names.map { "have the secret \($0)" }, flags.joined(separator: " "))
    }
}
