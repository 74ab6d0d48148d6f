import TenonJSON
import TenonSupport

/// A secret that the host adds to a plugin's requests for one host, so that the plugin never holds it.
package struct Credential: Sendable {
    enum Place: Sendable {
        case header(String, prefix: String)
        case query(String)
    }

    /// The name of the environment variable.
    package let secret: String
    /// It may name a setting, as `{key}`.
    let host: String
    let place: Place

    /// The credentials among the hosts of a manifest's `permissions`.
    static func all(in permissions: JSONReader?) throws -> [Credential] {
        try (permissions?.list("hosts") ?? []).filter { $0["secret"] != nil }.map { entry in
            let host = try entry.required("host").string()
            guard !host.contains("*") else { throw entry.fault("has a secret, so it must name one host.") }
            let header = try entry["header"]?.string()
            let prefix = try entry["prefix"]?.string() ?? (header == nil ? "Bearer " : "")
            return try Credential(
                secret: entry.required("secret").string(), host: host,
                place: entry["query"].map { .query(try $0.string()) }
                    ?? .header(header ?? "Authorization", prefix: prefix))
        }
    }
}
