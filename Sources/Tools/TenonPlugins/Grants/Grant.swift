import Foundation
import TenonJSON
import TenonSupport

/// What one plugin is given: its settings, its secrets and its permissions, checked against what it declares.
package struct Grant: Sendable {
    package let configuration: [String: String]
    package let secrets: [String: String]
    /// Absolute paths, free of symbolic links.
    package let permissions: Plugin.Permissions
    private let options: Plugin.Options

    /// Gathers the grant, or throws an error that names the flag which is missing.
    package init(for manifest: Manifest, in file: PluginFile, options: Plugin.Options) throws {
        let installed = try Installation(of: file)
        let given = options.configuration(of: manifest)
        self.options = options
        configuration = try Self.settings(of: manifest, from: installed.configuration.merging(given) { $1 })
        secrets = try Self.secrets(of: manifest, allowing: installed.secrets + options.secrets, options: options)

        var permissions = try options.grantedPermissions().union(installed.permissions)
        if file.origin == .bundled, options.trustsConfiguration || given.isEmpty {
            permissions.read +=
                manifest.permissions.substituting(configuration).resolved(from: options.workingDirectory).read
        }
        self.permissions = permissions
        try require(manifest.permissions, by: "The plugin \(manifest.name)")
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
    var hiddenValues: [String] { secrets.values + options.secrets.compactMap { options.environment[$0] } }

    /// The argument of the plugin's `open`.
    var settings: JSON {
        func object(_ values: [String: String]) -> JSON {
            .object(JSON.Object(values.sorted { $0.key < $1.key }.map { ($0, JSON.string($1)) }))
        }
        return ["config": object(configuration), "secrets": object(secrets)]
    }

    private static func settings(of manifest: Manifest, from given: [String: String]) throws -> [String: String] {
        try manifest.settings.reduce(into: [:]) { values, setting in
            guard let value = given[setting.key] ?? setting.defaultValue else {
                throw TenonError(
                    .invalidInput,
                    "The plugin \(manifest.name) needs the setting '\(setting.key)'"
                        + (setting.description.isEmpty ? ". " : ": \(setting.description) ")
                        + "Pass --config \(manifest.name).\(setting.key)=VALUE")
            }
            values[setting.key] = value
        }
    }

    private static func secrets(of manifest: Manifest, allowing allowed: [String], options: Plugin.Options) throws
        -> [String: String]
    {
        try manifest.secrets.reduce(into: [:]) { values, name in
            guard allowed.contains(name) else {
                throw TenonError(
                    .permissionNeeded,
                    "The plugin \(manifest.name) needs the secret \(name). "
                        + "To hand it that environment variable, pass --secret \(name.shellQuoted)")
            }
            guard let value = options.environment[name], !value.isEmpty else {
                throw TenonError(
                    .permissionNeeded,
                    "The plugin \(manifest.name) needs the secret \(name), and that environment variable is not set.")
            }
            values[name] = value
        }
    }
}
