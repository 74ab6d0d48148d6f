import Foundation
package import TenonJSON
import TenonSupport

extension Plugin {
    /// What a sandboxed plugin may reach. By default, nothing.
    public struct Permissions: Hashable, Sendable {
        /// Files and folders that it may read.
        public var read: [String]
        /// Files and folders that it may read and change.
        public var write: [String]
        /// Whether it may use the network.
        public var network: Bool

        /// Creates permissions. Relative paths start at the working directory.
        public init(read: [String] = [], write: [String] = [], network: Bool = false) {
            self.read = read
            self.write = write
            self.network = network
        }
    }
}

extension Plugin.Permissions {
    init(_ reader: JSONReader?) throws {
        _ = try reader?.object()
        try self.init(
            read: reader?.strings("read") ?? [], write: reader?.strings("write") ?? [],
            network: reader?.flag("network") ?? false)
    }

    package var json: JSON {
        ["read": .array(read.map(JSON.string)), "write": .array(write.map(JSON.string)), "network": .bool(network)]
    }

    package var isEmpty: Bool { self == Self() }

    /// Continues the sentence "It needs to …".
    package var summary: String {
        (read.map { "read \($0)" } + write.map { "write \($0)" } + (network ? ["use the network"] : []))
            .joined(separator: ", ")
    }

    /// The command-line flags that grant these permissions.
    package var flags: String {
        let paths =
            read.map { "--allow-read \($0.shellQuoted)" } + write.map { "--allow-write \($0.shellQuoted)" }
        return (paths + (network ? ["--allow-net"] : [])).joined(separator: " ")
    }

    package func union(_ other: Self) -> Self {
        Self(read: read + other.read, write: write + other.write, network: network || other.network)
    }

    /// The part of these permissions that `granted` does not cover. Both must be resolved.
    package func subtracting(_ granted: Self) -> Self {
        func outside(_ folders: [String]) -> (String) -> Bool {
            { path in !folders.contains { path.split(separator: "/").starts(with: $0.split(separator: "/")) } }
        }
        return Self(
            read: read.filter(outside(granted.read + granted.write)), write: write.filter(outside(granted.write)),
            network: network && !granted.network)
    }

    /// Replaces each `{key}` in a path with that setting's value.
    package func substituting(_ configuration: [String: String]) -> Self {
        mapPaths { path in configuration.reduce(path) { $0.replacing("{\($1.key)}", with: $1.value) } }
    }

    /// Makes every path absolute and free of symbolic links.
    package func resolved(from folder: String) -> Self { mapPaths { $0.resolvingPath(from: folder) } }

    private func mapPaths(_ transform: (String) -> String) -> Self {
        Self(read: read.map(transform), write: write.map(transform), network: network)
    }
}

extension String {
    /// Goes step by step, since `realpath` refuses a path that does not exist yet, and `..` after a file.
    func resolvingPath(from folder: String) -> String {
        (hasPrefix("/") ? self : "\(folder)/\(self)").split(separator: "/").reduce(URL(filePath: "/")) { parent, step in
            if step == ".." { return parent.pathComponents.count > 1 ? parent.deletingLastPathComponent() : parent }
            return step == "." ? parent : parent.appending(path: step).resolvingSymlinksInPath()
        }
        .path
    }
}
