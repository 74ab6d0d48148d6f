import Foundation
import TenonJSON
package import TenonPlugins
import TenonProjects
import TenonSupport

/// A plugin that is ready to be installed: found, unpacked or fetched, and built for release.
package struct Candidate: Sendable {
    /// Asks the user whether code from elsewhere may be built, and throws if not.
    package typealias Consent = @Sendable (_ subject: String) async throws -> Void

    package let file: PluginFile
    package let manifest: Manifest
    package private(set) var source: Installation.Source
    /// Holds the files of an archive or a clone.
    private let staging: Staging

    /// `text` is a plugin's name or path, an archive, or a git URL with an optional `@REF`.
    package init(_ text: String, options: Plugin.Options, prefersNewestTag: Bool = false, consent: Consent) async throws
    {
        let staging = try Staging()
        self.staging = staging
        let path = URL(filePath: text).absoluteURL.standardized
        source = Installation.Source(location: text.isIdentifier ? text : path.path)
        if text.hasSuffix(PluginArchive.suffix) {
            guard path.exists else {
                throw TenonError(
                    .pluginNotFound, "There is no archive at '\(text)'. Download it first, or check the path.")
            }
            file = PluginFile(url: try await PluginArchive.unpack(path, into: staging), origin: .path)
        } else if var git = GitSource(text) {
            let clone = staging.url.appending(path: "source")
            let commit = try await git.checkOut(into: clone, prefersNewestTag: prefersNewestTag)
            (source.location, source.reference, source.commit) = (git.location, git.reference, commit)
            let manifests = clone.children.filter {
                $0.isBindingManifest && (try? TextFile($0).json())?["tools"] != nil
            }
            let isManifest = (try? PluginProject(at: clone)) == nil && manifests.count == 1
            if !isManifest {
                try await consent(
                    "Building \(git.location) at \(commit.prefix(12)) runs its build scripts with all of your rights.")
            }
            file = try await PluginFile.find(
                (isManifest ? manifests[0] : clone).path, options: options, forRelease: true)
        } else {
            file = try await PluginFile.find(text, options: options, forRelease: true)
        }
        if file.url.path.hasPrefix(staging.url.path), let companion = try Staging.companion(of: file)?.url,
            !companion.resolvingSymlinksInPath().path.hasPrefix(staging.url.path + "/")
        {
            throw TenonError(
                .invalidPlugin, "The manifest in \(source.location) names a file outside it, so it was not installed.")
        }
        manifest = try await Manifest.read(file, options: options)
        source.version = manifest.version
    }

    /// Starts the plugin once with what a record gives it, and throws if it fails to. One that lacks something is not tried.
    package func checkStart(with record: Installation, options: Plugin.Options) async throws {
        var options = options
        (options.permissions, options.secrets, options.configuration) = (
            record.permissions, record.secrets, record.configuration
        )
        options.dataFolder = staging.url.appending(path: "data")
        guard (try? Grant(for: manifest, in: file, options: options)) != nil else { return }
        try await Plugin(file.url.path, options: options).close()
    }
}
