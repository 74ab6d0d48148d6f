package import Foundation
import TenonJSON
package import TenonPlugins
import TenonSupport

/// A plugin in one file: a gzipped tar of its files, and a record of their checksums and of what they were built for.
package enum PluginArchive {
    package static let suffix: String = ".tar.gz"
    private static let recordName: String = "tenon-package.json"
    private static let formatVersion: Int = 1
    private static let sizeLimit: Int = 256 << 20
    private static let mostFiles: Int = 4
    private static let tar = ExternalProgram("tar", from: "tar and gzip")

    #if arch(arm64)
        private static let platform: String = "linux-arm64"
    #else
        private static let platform: String = "linux-x86_64"
    #endif

    /// Swift has no stable ABI on Linux, so a Swift plugin needs the runtime that Tenon was built with.
    #if compiler(>=6.5)
        private static let toolchain: String = "Swift 6.5"
    #elseif compiler(>=6.4)
        private static let toolchain: String = "Swift 6.4"
    #else
        private static let toolchain: String = "Swift 6.3"
    #endif

    /// Writes the archive into a folder, and beside it a file with its checksum.
    package static func pack(_ file: PluginFile, _ manifest: Manifest, into folder: URL) async throws -> URL {
        let staging = try Staging()
        defer { withExtendedLifetime(staging) {} }
        let main = try staging.add(file, named: manifest.name)
        let files = staging.url.children
        let isPortable = file.url.isBindingManifest && files.count == 1
        let isSwift = try files.contains { try Data(contentsOf: $0).range(of: Data("libswiftCore.so".utf8)) != nil }
        let record: JSON = [
            "format": JSON(formatVersion), "name": .string(manifest.name), "version": manifest.version.map(JSON.string),
            "platform": isPortable ? nil : .string(platform), "toolchain": isSwift ? .string(toolchain) : nil,
            "tenon": .string(tenonVersion),
            "main": .string(main.lastPathComponent),
            "files": .object(JSON.Object(try files.map { ($0.lastPathComponent, .string(try $0.sha256)) })),
        ]
        try File.replace(staging.url.appending(path: recordName), with: record.text(.indented(2)) + "\n")

        let members = [recordName] + files.map(\.lastPathComponent)
        let packed = try await tar.run(
            ["-cz", "--owner=0", "--group=0", "--numeric-owner", "--mtime=@0", "-f", "-", "-C", staging.url.path, "--"]
                + members)
        guard packed.succeeded else { throw TenonError(.fileAccess, "Cannot pack \(manifest.name): \(packed.errors)") }
        let version = manifest.version?.replacing(/[^\w.+\-]/, with: "_")
        let archive = folder.appending(
            path: [manifest.name, version, isPortable ? nil : platform].compactMap(\.self).joined(separator: "-")
                + suffix)
        try File.replace(archive) { try $0.write(packed.output) }
        try File.replace(
            archive.appendingPathExtension("sha256"),
            with: "\(SHA256.hexDigest(of: packed.output))  \(archive.lastPathComponent)\n")
        return archive
    }

    /// Checks an archive, copies its files into a folder, and returns the plugin's. No code in it is loaded.
    ///
    /// Each member is read by its name and written by Tenon, so no path or link in the archive counts.
    static func unpack(_ archive: URL, into staging: Staging) async throws -> URL {
        if case let sums = archive.appendingPathExtension("sha256"), sums.exists,
            try !TextFile(sums).text.lowercased().hasPrefix(archive.sha256)
        {
            throw TenonError(
                .invalidPlugin,
                "\(archive.path) does not have the checksum in \(sums.lastPathComponent). Fetch it again.")
        }
        guard let json = try? JSON(parsing: await member(recordName, of: archive, limit: 1 << 20)) else {
            throw TenonError(.invalidPlugin, "\(archive.path) is damaged, or is not an archive that 'tenon pack' made.")
        }
        let record = JSONReader(json, source: archive.path)
        guard try record.required("format").integer() <= formatVersion else {
            throw record.fault("was made by a later release. Update Tenon.")
        }
        for (key, own) in [("platform", platform), ("toolchain", toolchain)] {
            guard let wanted = try record[key]?.string(), wanted != own else { continue }
            throw TenonError(
                .invalidPlugin,
                "\(archive.path) was built for \(wanted), and this Tenon for \(own). Get one for that, or install it from its source."
            )
        }
        let files = try record.table("files")
        let main = try record.required("main").string()
        guard files.count <= mostFiles, files.contains(where: { $0.key == main }) else {
            throw record.fault("does not list a plugin's files.")
        }
        for (name, checksum) in files {
            guard name.wholeMatch(of: /\w[\w.+\-]{0,120}/) != nil else {
                throw checksum.fault("is not a plain file's name.")
            }
            let bytes = try await member(name, of: archive, limit: sizeLimit)
            guard try SHA256.hexDigest(of: bytes) == checksum.string() else {
                throw TenonError(
                    .invalidPlugin, "\(name) in \(archive.path) does not have its checksum. Fetch the archive again.")
            }
            try File.replace(staging.url.appending(path: name), permissions: 0o777) { try $0.write(bytes) }
        }
        return staging.url.appending(path: main)
    }

    private static func member(_ name: String, of archive: URL, limit: Int) async throws -> [UInt8] {
        do {
            return try await tar.run(
                ["-xzO", "--occurrence", "--force-local", "-f", archive.path, "--", name],
                environment: ["PATH": "/usr/bin:/bin"], limit: limit
            ).output
        } catch let error as TenonError where error.code == .limitExceeded {
            throw TenonError(
                .limitExceeded, "\(name) in \(archive.path) is larger than the limit of \(limit >> 20) MB.")
        }
    }
}
