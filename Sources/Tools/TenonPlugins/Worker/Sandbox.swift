import CTenonWorker
import Foundation
import TenonSupport

/// What every sandboxed worker gets, whatever it was granted.
package enum Sandbox {
    static let optOut: String = "To run plugins that you trust without it, pass --no-sandbox."

    /// Whether this kernel can enforce the sandbox.
    package static var isAvailable: Bool { tenon_sandbox_is_available() }

    private static let systemPaths: [String] = [
        "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache",
        "/usr/share/zoneinfo", "/etc/localtime", "/etc/timezone", "/usr/share/locale", "/etc/locale.alias",
        "/dev/urandom", "/dev/random", "/dev/zero", "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat",
        "/proc/sys/vm/overcommit_memory", "/sys/devices/system/cpu", "/sys/fs/cgroup",
    ]

    package static let networkPaths: [String] = [
        "/etc/resolv.conf", "/etc/hosts", "/etc/host.conf", "/etc/nsswitch.conf", "/etc/gai.conf", "/etc/services",
        "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/pki/ca-trust",
        "/usr/share/ca-certificates", "/usr/local/share/ca-certificates",
    ]

    /// Adds to a grant what it takes to load a plugin's files and the libraries that they link.
    static func permissions(granting grant: Plugin.Permissions, to file: PluginFile, in environment: [String: String])
        throws -> Plugin.Permissions
    {
        let files: [URL] = [file.url, file.boundLibrary].compactMap(\.self)
        let runtime = tenon_swift_runtime_path().map { [URL(filePath: String(cString: $0))] } ?? []
        let searched = (environment["LD_LIBRARY_PATH"] ?? "").split(separator: ":").map { URL(filePath: String($0)) }
        let folders = (runtime + files).map { $0.deletingLastPathComponent() } + searched
        return try permissions(
            granting: grant.union(Plugin.Permissions(read: files.map(\.path) + folders.flatMap(libraries))))
    }

    /// Adds to a grant what any code reads of the system.
    static func permissions(granting grant: Plugin.Permissions) throws -> Plugin.Permissions {
        guard isAvailable else {
            throw TenonError(
                .sandboxUnavailable,
                "This kernel cannot enforce the plugin sandbox, which needs Landlock (Linux 5.13) and seccomp. \(optOut)"
            )
        }
        return grant.union(Plugin.Permissions(read: systemPaths + (grant.network ? networkPaths : [])))
    }

    /// The variables that a worker inherits. The rest may hold credentials.
    static func environment(from host: [String: String]) -> [String: String] {
        let kept = host.filter { ["LANG", "TZ", "LD_LIBRARY_PATH"].contains($0.key) || $0.key.hasPrefix("LC_") }
        return kept.merging(["SWIFT_BACKTRACE": "enable=no"]) { $1 }
    }

    /// Only the libraries in a folder are allowed, as it may be the user's home. A link must lead to one too.
    private static func libraries(in folder: URL) -> [String] {
        let isLibrary = { (name: String) in name.hasSuffix(".so") || name.contains(".so.") }
        return ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).filter(isLibrary)
            .map { folder.appending(path: $0).resolvingSymlinksInPath() }
            .filter { isLibrary($0.lastPathComponent) && !$0.isFolder }.map(\.path)
    }
}
