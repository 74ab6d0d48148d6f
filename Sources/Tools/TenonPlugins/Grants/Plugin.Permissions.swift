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
        /// Programs that it may have the host run in its sandbox, by name or path.
        public var programs: [String] = []
        /// Hosts that it may have the host send HTTP requests to, as `HOST` or `HOST:PORT`.
        public var hosts: [String] = []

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
        programs = try reader?.strings("run") ?? []
        hosts =
            try reader?.list("hosts").map { entry in
                let field = entry["host"] ?? entry
                guard case let host = try field.string(), host.contains("{") || HostPattern(host) != nil else {
                    throw field.fault("must be a host, such as api.example or api.example:8443.")
                }
                return host
            } ?? []
    }

    package init(programs: [String], hosts: [String]) {
        self.init()
        self.programs = programs
        self.hosts = hosts
    }

    package var json: JSON {
        [
            "read": .array(read.map(JSON.string)), "write": .array(write.map(JSON.string)), "network": .bool(network),
            "run": programs.isEmpty ? nil : .array(programs.map(JSON.string)),
            "hosts": hosts.isEmpty ? nil : .array(hosts.map(JSON.string)),
        ]
    }

    package var isEmpty: Bool { self == Self() }

    /// Each of them continues the sentence "It needs to …".
    package var needs: [String] {
        let paths = read.map { "read \($0)" } + write.map { "write \($0)" }
        return paths + (network ? ["use the network"] : []) + programs.map { "run \($0)" }
            + hosts.map { "reach \($0 == "*" ? "a host of your choice" : $0)" }
    }

    package var summary: String { needs.joined(separator: ", ") }

    /// The command-line flags that grant these permissions.
    package var flags: String {
        let kinds = [
            ("read", read.map(Self.grantable)), ("write", write.map(Self.grantable).removingDuplicates(by: \.self)),
            ("run", programs), ("host", hosts.map { $0 == "*" ? "HOST" : $0 }),
        ]
        let words = kinds.flatMap { kind, values in values.map { "--allow-\(kind) \($0.shellQuoted)" } }
        return (words + (network ? ["--allow-net"] : [])).joined(separator: " ")
    }

    /// The sandbox can only allow what exists, so a file that is yet to be made takes its folder.
    private static func grantable(_ path: String) -> String {
        let folder = URL(filePath: path).deletingLastPathComponent()
        let isToBeMade = path.hasPrefix("/") && !path.contains("{") && !URL(filePath: path).exists
        return isToBeMade && folder.isFolder && folder.path != "/" ? folder.path : path
    }

    /// Why a plugin may have been refused something in spite of these permissions, if they let it write a lone file.
    var caveatOnFiles: String? {
        let folders = write.map { URL(filePath: $0) }.filter { !$0.isFolder }.map {
            $0.deletingLastPathComponent().path
        }
        let lack = Self(write: folders).subtracting(self)
        return lack.isEmpty
            ? nil
            : "A file that is granted by itself can only be written in place. To let it be replaced, as saving by renaming does, pass \(lack.flags)"
    }

    /// The part that a worker's own sandbox enforces. The host judges programs and hosts.
    var ofWorker: Self { Self(read: read, write: write, network: network) }

    package func union(_ other: Self) -> Self {
        var both = self
        for list in [\Self.read, \.write, \.programs, \.hosts] {
            both[keyPath: list] = (self[keyPath: list] + other[keyPath: list]).removingDuplicates(by: \.self)
        }
        both.network = network || other.network
        return both
    }

    /// The part of these permissions that `granted` does not cover. Both must be resolved.
    package func subtracting(_ granted: Self) -> Self {
        func outside(_ folders: [String]) -> (String) -> Bool {
            { path in !folders.contains { path.split(separator: "/").starts(with: $0.split(separator: "/")) } }
        }
        var rest = Self(
            read: read.filter(outside(granted.read + granted.write)), write: write.filter(outside(granted.write)),
            network: network && !granted.network)
        rest.programs = programs.filter { !granted.allows(program: $0) }
        rest.hosts = hosts.filter { HostPattern($0).map(granted.allows) != true }
        return rest
    }

    func allows(program: String) -> Bool {
        let path = Subprocess.locate(program)
        return programs.contains { $0 == program || (path != nil && Subprocess.locate($0) == path) }
    }

    func allows(host: HostPattern) -> Bool {
        network || hosts.compactMap(HostPattern.init).contains(where: host.overlaps)
    }

    /// Replaces each `{key}` with that setting's value.
    package func substituting(_ configuration: [String: String]) -> Self {
        func fill(_ text: String) -> String {
            configuration.reduce(text) { $0.replacing("{\($1.key)}", with: $1.value) }
        }
        var filled = Self(read: read.map(fill), write: write.map(fill), network: network)
        filled.programs = programs.map(fill)
        filled.hosts = hosts.map(fill).map { HostPattern($0)?.description ?? $0 }
        return filled
    }

    /// Makes every path absolute, and those of files and folders free of symbolic links.
    package func resolved(from folder: String) -> Self {
        var resolved = self
        resolved.read = read.map { $0.resolvingPath(from: folder) }
        resolved.write = write.map { $0.resolvingPath(from: folder) }
        resolved.programs = programs.map {
            $0.contains("/") && !$0.hasPrefix("/") ? URL(filePath: "\(folder)/\($0)").standardized.path : $0
        }
        return resolved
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
