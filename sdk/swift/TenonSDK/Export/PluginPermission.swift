import TenonJSON

/// Something outside the sandbox that a plugin needs. In a path or a host, `{key}` stands for the value of a setting.
public struct PluginPermission: Sendable {
    /// The member of a manifest's `permissions` that it goes in.
    fileprivate let kind: String
    fileprivate var value: JSON = true

    /// Reading a file, or all beneath a folder.
    public static func read(_ path: String) -> Self { Self(kind: "read", value: .string(path)) }

    /// Reading and changing a file, or all beneath a folder.
    public static func write(_ path: String) -> Self { Self(kind: "write", value: .string(path)) }

    /// Using the network, with sockets of its own.
    public static let network: Self = Self(kind: "network")

    /// Keeping files in ``PluginHost/dataFolder``, which needs no grant.
    public static let data: Self = Self(kind: "data")

    /// Running a program through ``PluginHost/run(_:_:input:directory:environment:)``.
    public static func run(_ program: String) -> Self { Self(kind: "run", value: .string(program)) }

    /// Reaching a host through ``PluginHost/fetch(_:method:headers:body:)``.
    public static func host(_ host: String) -> Self { Self(kind: "hosts", value: .string(host)) }

    /// Reaching a host, with a secret that Tenon puts in a header and never shows the plugin.
    public static func host(_ host: String, secret: String, header: String = "Authorization", prefix: String? = nil)
        -> Self
    {
        let prefix = prefix ?? (header == "Authorization" ? "Bearer " : "")
        return Self(
            kind: "hosts",
            value: [
                "host": .string(host), "secret": .string(secret), "header": .string(header), "prefix": .string(prefix),
            ])
    }

    /// Reaching a host, with a secret that Tenon puts in the query and never shows the plugin.
    public static func host(_ host: String, secret: String, query: String) -> Self {
        Self(kind: "hosts", value: ["host": .string(host), "secret": .string(secret), "query": .string(query)])
    }
}

extension [PluginPermission] {
    var json: JSON {
        func list(_ kind: String) -> JSON { .array(filter { $0.kind == kind }.map(\.value)) }
        func flag(_ kind: String) -> JSON { .bool(contains { $0.kind == kind }) }
        return [
            "read": list("read"), "write": list("write"), "run": list("run"), "hosts": list("hosts"),
            "network": flag("network"), "data": flag("data"),
        ]
    }
}
