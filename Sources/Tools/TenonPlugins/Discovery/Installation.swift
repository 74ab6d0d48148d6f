import Foundation
import TenonJSON
import TenonSupport

/// A plugin's copy in Tenon's home: a folder with its code, and a record of what the user gave it once and for all.
package struct Installation: Sendable {
    package static let recordName: String = "installation.record"
    package static let version: Int = 1

    package var permissions = Plugin.Permissions()
    package var configuration: [String: String] = [:]
    /// The names of the variables that it may read. Their values are never stored.
    package var secrets: [String] = []

    /// Reads what was granted to a plugin, which is nothing unless it is installed.
    package init(of file: PluginFile) throws {
        let url = file.url.deletingLastPathComponent().appending(path: Self.recordName)
        guard file.origin == .installed, url.exists else { return }
        let record = JSONReader(try TextFile(url).json(), source: url.path)
        guard try record.required("version").integer() == Self.version else {
            throw record.fault("was written by another version of Tenon. Install the plugin again.")
        }
        permissions = try Plugin.Permissions(record["permissions"])
        for (key, value) in try record.table("config") { configuration[key] = try value.string() }
        secrets = try record.strings("secrets")
    }

    /// What a plugin declares and was not granted here, as far as its settings are known.
    package func lack(for manifest: Manifest, options: Plugin.Options) -> Plugin.Permissions {
        manifest.permissions.substituting(manifest.addingDefaults(to: configuration))
            .resolved(from: options.workingDirectory).subtracting(permissions)
    }
}
