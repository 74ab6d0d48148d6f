package import Foundation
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
        let file = PluginFile(url: home.plugins.appending(path: "\(name)/\(name)"), origin: .installed)
        if file.dataFolder(of: name, in: home).exists {
            try File.replace(
                dataOwnerFile(of: name, in: home), with: (try? Installation(of: file))?.source?.location ?? "")
        }
        // Renamed first, so that an interrupted removal leaves no half of a plugin.
        let remains: URL = home.plugins.appending(path: ".\(UUID()).removed")
        guard rename(home.plugins.appending(path: name).path, remains.path) == 0 else {
            throw TenonError(cannot: "remove the plugin \(name)")
        }
        try FileManager.default.removeItem(at: remains)
    }

    /// The private folder that a candidate would take over from a plugin of the same name and another source, if any.
    package static func foreignData(for candidate: Candidate, in home: Home) -> URL? {
        let name = candidate.manifest.name
        let file = PluginFile(url: home.plugins.appending(path: "\(name)/\(name)"), origin: .installed)
        let data = file.dataFolder(of: name, in: home)
        let owner =
            (try? Installation(of: file))?.source?.location ?? (try? TextFile(dataOwnerFile(of: name, in: home)).text)
        return data.children.isEmpty || [owner, name].contains(candidate.source.location) ? nil : data
    }

    /// Says where a removed plugin came from. It lies beside the plugin's private folder, out of its reach.
    private static func dataOwnerFile(of name: String, in home: Home) -> URL {
        home.data.appending(path: "plugin-data/\(name).source")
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
