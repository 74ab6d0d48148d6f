import Foundation
package import TenonJSON
import TenonSupport

/// A plugin's copy in Tenon's home: a folder with its code, and a record of what the user gave it once and for all.
package struct Installation: Sendable {
    package static let recordName: String = "installation.record"
    package static let version: Int = 1

    package var permissions = Plugin.Permissions()
    package var configuration: [String: String] = [:]
    /// The names of the variables that it may read. Their values are never stored.
    package var secrets: [String] = []
    /// Where it came from. The first release did not record that.
    package var source: Source?

    /// What was installed.
    package struct Source: Sendable {
        /// A path, or a git URL.
        package var location: String
        package var reference: String?
        package var commit: String?
        package var version: String?
        /// Of the installed file.
        package var sha256: String?

        package init(location: String) { self.location = location }

        fileprivate init(_ field: JSONReader) throws {
            location = try field.required("location").string()
            (reference, commit) = try (field["reference"]?.string(), field["commit"]?.string())
            (version, sha256) = try (field["version"]?.string(), field["sha256"]?.string())
        }

        package var json: JSON {
            [
                "location": .string(location), "reference": reference.map(JSON.string),
                "commit": commit.map(JSON.string),
                "version": version.map(JSON.string), "sha256": sha256.map(JSON.string),
            ]
        }
    }

    package init() {}

    /// The record as it is stored.
    package var json: JSON {
        [
            "version": JSON(Self.version), "permissions": permissions.json,
            "config": .object(JSON.Object(configuration.sorted { $0.key < $1.key }.map { ($0, .string($1)) })),
            "secrets": .array(secrets.map(JSON.string)), "source": source?.json,
        ]
    }

    /// Each grant as the end of "It may …".
    package var rights: [String] { permissions.needs + secrets.map { "have the secret \($0)" } }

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
        source = try record["source"].map(Source.init)
    }

    /// What a plugin declares and was not granted here, as far as its settings are known.
    package func lack(for manifest: Manifest, options: Plugin.Options) -> Plugin.Permissions {
        manifest.permissions.substituting(manifest.addingDefaults(to: configuration))
            .resolved(from: options.workingDirectory).subtracting(permissions)
    }
}
