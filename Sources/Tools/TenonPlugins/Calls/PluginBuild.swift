import Foundation
import TenonSupport

/// One build of a plugin, with what it declares and what it was granted. A rebuild makes a new build.
final class PluginBuild: Sendable {
    let file: PluginFile
    let stamp: PluginFile.Stamp?
    let manifest: Manifest
    let grant: Grant
    let options: Plugin.Options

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
    static func load(_ file: PluginFile, options: Plugin.Options) async throws -> (PluginBuild, PluginConnection) {
        let stamp: PluginFile.Stamp? = file.stamp
        let permissions = try options.loadingPermissions(for: file)
        let reader = try PluginConnection(file, permissions: permissions, options: options)
        let build = try await PluginBuild(file, stamp: stamp, manifest: reader.load(), options: options)
        guard options.isolation != .sandboxed || build.grant.permissions.ofWorker == permissions else {
            return (build, try await build.connect())
        }
        try await reader.open(build.manifest, grant: build.grant)
        return (build, reader)
    }

    /// The tools that need a permission which was not granted.
    var withheldTools: [Manifest.Entry] { manifest.tools.filter { !grant.lack(of: $0.permissions).isEmpty } }

    /// Starts the plugin for one more session.
    func connect() async throws -> PluginConnection {
        let connection = try PluginConnection(file, permissions: grant.permissions, options: options)
        // Arguments are validated against this build's schemas, so other code must not receive them.
        guard try await connection.load().text == manifest.text else {
            throw TenonError(.invalidPlugin, "\(file.url.path) changed its manifest while it was in use.")
        }
        try await connection.open(manifest, grant: grant)
        return connection
    }
}
