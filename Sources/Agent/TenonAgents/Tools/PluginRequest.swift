import Foundation
import TenonPlugins
import TenonSupport

/// A plugin, with what an agent's file wants it to be given beyond what the user gives to all.
struct PluginRequest: Sendable {
    let reference: String
    /// Where the paths among its settings start.
    var folder: URL = .currentDirectory()
    var configuration: [String: String] = [:]
    var permissions = Plugin.Permissions()
    var secrets: [String] = []

    /// What the request would allow that `user` does not, each as the end of "The agent asks to …".
    func demands(beyond user: Plugin.Options) async throws -> [String] {
        var demands: [String] = []
        var wanted = permissions
        if !reference.isIdentifier, URL(filePath: reference).isFolder {
            demands.append("build the plugin project \(reference), whose build scripts have all of your rights")
        } else if !reference.isIdentifier {
            demands.append("load the plugin \(reference)")
        } else if !configuration.isEmpty {
            let file = try await PluginFile.find(reference, options: user)
            let manifest = try await Manifest.read(file, options: user)
            let settings = try settings(for: manifest, beyond: user)
            // A setting aims what a bundled plugin may read, and what an installed one was granted.
            if file.origin == .bundled, !settings.isEmpty {
                wanted.read += manifest.permissions.substituting(settings).resolved(from: folder.path).read
            } else if file.origin == .installed {
                demands += settings.map { "set \(reference).\($0) to \($1.shellQuoted)" }.sorted()
            }
        }
        let missing = wanted.subtracting(user.permissions.resolved(from: user.workingDirectory))
        let needs =
            Plugin.Permissions().union(missing).needs
            + secrets.filter { !user.secrets.contains($0) }.map { "see the environment variable \($0)" }
        return demands + needs.map { "let the plugin \(reference) \($0)" }
    }

    /// Loads the plugin with all that was requested, so the user must have agreed to that.
    func load(for user: Plugin.Options) async throws -> Plugin {
        var options = user
        options.permissions = user.permissions.union(permissions)
        options.secrets += secrets
        if !configuration.isEmpty {
            let manifest = try await Manifest.read(PluginFile.find(reference, options: user), options: user)
            options.configuration.merge(try settings(for: manifest, beyond: user)) { own, _ in own }
        }
        return try await Plugin(reference, options: options)
    }

    /// The settings that the user has not given, with those that are paths made absolute.
    private func settings(for manifest: Manifest, beyond user: Plugin.Options) throws -> [String: String] {
        let own = Plugin.Options(configuration: configuration)
        try own.checkConfiguration(against: [manifest])
        let given = user.configuration(of: manifest)
        return manifest.resolvingPaths(in: own.configuration(of: manifest), from: folder.path).filter {
            given[$0.key] == nil
        }
    }
}
