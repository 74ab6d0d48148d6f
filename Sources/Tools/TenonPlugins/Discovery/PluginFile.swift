package import Foundation
import TenonJSON
package import TenonProjects
package import TenonSupport

/// The library or binding manifest that a plugin's name or path stands for.
package struct PluginFile: Sendable {
    /// Where a plugin was found, which decides what it is granted without being asked.
    package enum Origin: String, Sendable {
        case path
        case installed
        case bundled
    }

    /// Differs whenever the file has been rebuilt or replaced.
    struct Stamp: Equatable {
        fileprivate let fields: [Int]
    }

    package static let bundledNames: [String] = [
        "calculator", "clock", "files", "git", "libm", "sqlite", "text", "web",
    ]

    package let url: URL
    package let origin: Origin
    /// The project that it was built from, if that is what the user named.
    package private(set) var project: PluginProject?

    package init(url: URL, origin: Origin) {
        self.url = url
        self.origin = origin
    }

    /// Resolves a name or a path. A bare name is never looked up in the working directory.
    package static func find(_ reference: String, options: Plugin.Options, forRelease: Bool = false) async throws
        -> PluginFile
    {
        let path = URL(filePath: reference, relativeTo: URL(filePath: options.workingDirectory + "/")).absoluteURL
        guard !reference.isIdentifier else {
            if let file = named(reference, options: options) { return file }
            let known = available(options: options).map(\.name)
            let remedy =
                path.exists
                ? " For the one in this folder, write ./\(reference)."
                : reference.suggestion(from: known) + " 'tenon plugins list' shows what is installed."
            throw TenonError(.pluginNotFound, "There is no plugin named '\(reference)'.\(remedy)")
        }
        guard !reference.isEmpty, path.exists else {
            throw TenonError(.pluginNotFound, "There is no plugin at '\(reference)'. Check the path.")
        }
        guard !reference.hasSuffix(".tar.gz") else {
            throw TenonError(
                .invalidPlugin,
                "\(reference) is an archive. Install it with 'tenon plugins install', and use it by name.")
        }
        guard path.isFolder else { return PluginFile(url: path.standardized, origin: .path) }
        let project = try PluginProject(at: path.standardized)
        guard options.buildsProjects else {
            throw TenonError(
                .permissionNeeded,
                "Building \(project.folder.path) would run its scripts with all of your rights. If you trust it, "
                    + "install it with 'tenon plugins install' and use it by name.")
        }
        let library = try await project.build(environment: options.environment, forRelease: forRelease) {
            options.onEvent(Plugin.Event(plugin: project.folder.lastPathComponent, kind: .info, message: "Building…"))
        }
        var file = PluginFile(url: library.standardized, origin: .path)
        file.project = project
        return file
    }

    /// Every plugin that a name finds.
    package static func available(options: Plugin.Options) -> [(name: String, file: PluginFile)] {
        let searched: [String] = searchPath(options).flatMap(\.children).map { file in
            let stem = file.deletingPathExtension().lastPathComponent
            return file.pathExtension == "so" ? String(stem.trimmingPrefix("lib")) : stem
        }
        let names: Set<String> = Set(searched + options.home.plugins.children.map(\.lastPathComponent) + bundledNames)
        return names.filter(\.isIdentifier).sorted().compactMap { name in
            named(name, options: options).map { (name, $0) }
        }
    }

    /// A plugin that is used by its path is told apart by its folder, since it chooses its own name.
    package func dataFolder(of name: String, in home: Home) -> URL {
        let place = SHA256.hexDigest(of: url.deletingLastPathComponent().path.utf8).prefix(8)
        return home.data.appending(path: "plugin-data").appending(path: origin == .path ? "\(name).\(place)" : name)
    }

    var stamp: Stamp? {
        var status = stat()
        guard stat(url.path, &status) == 0 else { return nil }
        return Stamp(fields: [
            Int(truncatingIfNeeded: status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
        ])
    }

    /// The library that a binding manifest names by a path, rather than leaving it to the system's search.
    ///
    /// The sandbox lets a worker read this file, so a manifest must not be able to name just any.
    package var boundLibrary: URL? {
        guard url.isBindingManifest, let name = try? TextFile(url).json()["library"]?.string,
            let library = Binding.file(ofLibrary: name, in: url.deletingLastPathComponent())
        else { return nil }
        return DynamicLibrary.isLibrary(library) ? library : nil
    }

    private static func named(_ name: String, options: Plugin.Options) -> PluginFile? {
        let commands = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
        let own: Origin = bundledNames.contains(name) ? .bundled : .path
        let places =
            searchPath(options).map { ($0, .path) } + [
                (options.home.plugins.appending(path: name), .installed),
                (commands.deletingLastPathComponent().appending(path: "lib/tenon"), own), (commands, own),
            ]
        for (folder, origin) in places {
            let candidates: [URL] = ["\(name).json", "lib\(name).so", "\(name).so"].map { folder.appending(path: $0) }
            if let url = candidates.first(where: \.exists) { return PluginFile(url: url, origin: origin) }
        }
        return nil
    }

    private static func searchPath(_ options: Plugin.Options) -> [URL] {
        (options.environment["TENON_PLUGIN_PATH"] ?? "").split(separator: ":")
            .map { URL(filePath: String($0)).absoluteURL }
    }
}
