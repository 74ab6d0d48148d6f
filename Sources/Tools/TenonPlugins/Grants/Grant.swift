package import Foundation
import TenonJSON
import TenonSupport

/// What one plugin is given: its settings, its secrets and its permissions, checked against what it declares.
package struct Grant: Sendable {
    package let configuration: [String: String]
    package let secrets: [String: String]
    /// Absolute paths, free of symbolic links.
    package let permissions: Plugin.Permissions
    /// The plugin's private folder, if it wants one.
    package let dataFolder: URL?

    private let credentials: [Credential]
    private let options: Plugin.Options

    /// Gathers the grant, or throws one error that names every flag which is missing.
    package init(for manifest: Manifest, in file: PluginFile, options: Plugin.Options) throws {
        let options = options.narrowed(to: manifest.name)
        let installed = try Installation(of: file)
        let given = options.configuration(of: manifest)
        self.options = options
        credentials = manifest.credentials
        configuration = manifest.addingDefaults(to: installed.configuration.merging(given) { $1 })
            .filter { value in manifest.settings.contains { $0.key == value.key } }
        let allowed = manifest.secrets.filter((installed.secrets + options.secrets).contains)
        secrets = allowed.reduce(into: [:]) { $0[$1] = options.environment[$1].flatMap { $0.isEmpty ? nil : $0 } }
        dataFolder =
            manifest.storesData ? options.dataFolder ?? file.dataFolder(of: manifest.name, in: options.home) : nil

        var permissions = try options.grantedPermissions().union(installed.permissions)
        if file.origin == .installed { permissions.programs += manifest.programs(beside: file, options: options) }
        if file.origin == .bundled {
            let declared = manifest.permissions.substituting(configuration).resolved(from: options.workingDirectory)
            if options.trustsConfiguration || given.isEmpty { permissions.read += declared.read }
            permissions.programs += declared.programs
        }
        if let dataFolder {
            try File.createFolder(dataFolder, permissions: 0o700)
            permissions.write.append(dataFolder.resolvingSymlinksInPath().path)
        }
        self.permissions = permissions
        try requireAll(for: manifest, allowedSecrets: allowed)
    }

    /// The part of what a plugin or one of its tools declares that the sandbox would refuse.
    package func lack(of declared: Plugin.Permissions) -> Plugin.Permissions {
        guard options.isolation == .sandboxed, !declared.isEmpty else { return Plugin.Permissions() }
        return declared.substituting(configuration).resolved(from: options.workingDirectory).subtracting(permissions)
    }

    func require(_ declared: Plugin.Permissions, by subject: String) throws {
        let missing = lack(of: declared)
        guard !missing.isEmpty else { return }
        throw TenonError(
            .permissionNeeded, "\(subject) needs to \(missing.summary). To allow that, pass \(missing.flags)")
    }

    /// What must not leave the plugin: its own secrets, and those of other plugins, which it might come across.
    package var hiddenValues: [String] {
        secrets.values
            + (options.secrets + options.ownGrants.values.flatMap(\.secrets)).compactMap { options.environment[$0] }
    }

    /// The argument of the plugin's `open`. A credential is not in it.
    var settings: JSON {
        func object(_ values: [String: String]) -> JSON {
            .object(JSON.Object(values.sorted { $0.key < $1.key }.map { ($0, JSON.string($1)) }))
        }
        let handed = secrets.filter { secret in !credentials.contains { $0.secret == secret.key } }
        return [
            "config": object(configuration), "secrets": object(handed), "data": dataFolder.map { .string($0.path) },
        ]
    }

    private func requireAll(for manifest: Manifest, allowedSecrets: [String]) throws {
        let unset = manifest.settings.filter { configuration[$0.key] == nil }
        var lines = unset.map { setting in
            "needs the setting '\(setting.key)'\(setting.description.isEmpty ? "." : ": \(setting.description)") Pass --config \(manifest.name).\(setting.key)=VALUE"
        }
        lines += manifest.secrets.filter { secrets[$0] == nil }.map { name in
            allowedSecrets.contains(name)
                ? "needs the secret \(name), and that environment variable is not set."
                : "needs the secret \(name). To hand it that environment variable, pass --secret \(name.shellQuoted)"
        }
        // What depends on a missing setting cannot be named yet.
        var missing = lack(of: manifest.permissions)
        for list in [\Plugin.Permissions.read, \.write, \.programs, \.hosts] {
            missing[keyPath: list].removeAll { text in unset.contains { text.contains("{\($0.key)}") } }
        }
        if !missing.isEmpty { lines.append("needs to \(missing.summary). To allow that, pass \(missing.flags)") }
        guard !lines.isEmpty else { return }
        throw TenonError(
            unset.isEmpty ? .permissionNeeded : .invalidInput,
            lines.map { "The plugin \(manifest.name) \($0)" }.joined(separator: "\n"))
    }
}

extension Manifest {
    /// The declared programs that lie with the plugin. Installing it copies them, and grants them as its own code.
    package func programs(beside file: PluginFile, options: Plugin.Options) -> [String] {
        let folder = file.url.deletingLastPathComponent().resolvingSymlinksInPath().path
        return permissions.resolved(from: options.workingDirectory).programs.filter { $0.hasPrefix(folder + "/") }
    }

    /// Where a secret goes: to some hosts or, if there are none, to the plugin itself.
    package func hosts(given secret: String) -> Set<String> {
        Set(credentials.filter { $0.secret == secret }.map(\.host))
    }
}
