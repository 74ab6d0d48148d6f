import Foundation
import TenonSupport

/// One build of a plugin, with what it declares and what it was granted. A rebuild makes a new edition.
final class Edition: Sendable {
    let file: PluginFile
    let stamp: PluginFile.Stamp?
    let manifest: Manifest
    let grant: Grant
    private let options: Plugin.Options

    private init(_ file: PluginFile, stamp: PluginFile.Stamp?, manifest: Manifest, options: Plugin.Options) throws {
        self.file = file
        self.stamp = stamp
        self.manifest = manifest
        self.options = options
        grant = try Grant(for: manifest, in: file, options: options)
    }

    /// Reads a plugin and opens its first session.
    ///
    /// A sandbox cannot be widened, so the manifest is read in a worker that can only read. That worker goes on to
    /// serve the session, unless there is more to grant.
    static func load(_ file: PluginFile, options: Plugin.Options) async throws -> (Edition, Connection) {
        let stamp: PluginFile.Stamp? = file.stamp
        let permissions: Plugin.Permissions = try options.loadingPermissions(for: file)
        let reader = try Connection(file, permissions: permissions, options: options)
        let edition = try await Edition(file, stamp: stamp, manifest: reader.load(), options: options)
        guard options.isolation != .sandboxed || edition.grant.permissions == permissions else {
            return (edition, try await edition.connect())
        }
        try await reader.open(edition.manifest, grant: edition.grant)
        return (edition, reader)
    }

    /// Starts the plugin for one more session.
    func connect() async throws -> Connection {
        let connection = try Connection(file, permissions: grant.permissions, options: options)
        // Arguments are validated against this edition's schemas, so other code must not receive them.
        guard try await connection.load().text == manifest.text else {
            throw TenonError(.invalidPlugin, "\(file.url.path) changed its manifest while it was in use.")
        }
        try await connection.open(manifest, grant: grant)
        return connection
    }
}
