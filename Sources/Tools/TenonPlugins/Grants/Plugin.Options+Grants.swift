import Foundation
import TenonSupport

extension Plugin.Options {
    /// The values meant for one plugin, by their keys alone.
    package func configuration(of manifest: Manifest) -> [String: String] {
        manifest.settings.reduce(into: [:]) { values, setting in
            guard let key = ["\(manifest.name).\(setting.key)", setting.key].first(where: configuration.keys.contains)
            else { return }
            let given = [setting.key: configuration[key] ?? ""]
            values.merge(settingFolders[key].map { manifest.resolvingPaths(in: given, from: $0) } ?? given) { $1 }
        }
    }

    /// Refuses a key that none of the plugins reads, which is most likely a typing mistake.
    package func checkConfiguration(against manifests: [Manifest], servers: [String] = []) throws {
        let names = manifests.map(\.name) + servers
        for name in ownGrants.keys.sorted() where !names.contains(name) {
            throw TenonError(
                .invalidInput,
                "A grant is for '\(name)', which is not among the plugins in use.\(name.suggestion(from: names))")
        }
        let qualified = manifests.flatMap { manifest in
            manifest.settings.map { "\(manifest.name).\($0.key)" }
        }
        let known = qualified + manifests.flatMap(\.settings).map(\.key)
        guard let key = configuration.keys.sorted().first(where: { !known.contains($0) }) else { return }
        let offer = qualified.isEmpty ? "There are none." : "There are: \(qualified.joined(separator: ", "))."
        throw TenonError(.invalidInput, "'\(key)' is not a setting of the plugins in use. \(offer)")
    }

    /// The options for one plugin, with what was granted to it alone.
    package func narrowed(to name: String) -> Self {
        var options = self
        options.permissions = permissions.union(ownGrants[name]?.permissions ?? Plugin.Permissions())
        options.secrets += ownGrants[name]?.secrets ?? []
        return options
    }

    /// What a worker may reach while it only reads a manifest. The libraries that a plugin links may be among it.
    func loadingPermissions(for file: PluginFile) throws -> Plugin.Permissions {
        Plugin.Permissions(read: try grantedPermissions().union(Installation(of: file).permissions).read)
    }

    /// The user's permissions, resolved. The sandbox can only allow what exists.
    package func grantedPermissions() throws -> Plugin.Permissions {
        let resolved = permissions.resolved(from: workingDirectory)
        for path in resolved.read + resolved.write where access(path, F_OK) != 0 {
            guard errno == ENOENT else { throw TenonError(cannot: "allow access to \(path)") }
            throw TenonError(
                .fileAccess,
                "Cannot allow access to \(path), which does not exist. Create it first, or allow the folder that it is in."
            )
        }
        if let host = resolved.hosts.first(where: { HostPattern($0) == nil }) {
            throw TenonError(
                .invalidInput, "'\(host)' is not a host. Write one such as api.example or api.example:8443.")
        }
        return resolved
    }
}
