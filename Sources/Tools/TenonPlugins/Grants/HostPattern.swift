import Foundation
import TenonHTTP

/// The hosts that a plugin declares or is granted: `api.example`, `api.example:8443`, `*.example` or `*`.
package struct HostPattern: Hashable, Sendable {
    let name: String
    /// Without one, any port matches.
    let port: Int?

    /// A URL stands for its host and port, so that a setting which holds one can name a host.
    package init?(_ text: String) {
        if let url = URL(endpoint: text) {
            self.init(of: url)
            return
        }
        guard
            let match = text.lowercased().wholeMatch(
                of: /(\*|(?:\*\.)?[a-z0-9_][a-z0-9_.\-]*|\[[0-9a-f:.]+\])(?::(\d{1,5}))?/)
        else { return nil }
        self.init(name: String(match.1), port: match.2.flatMap { Int($0) })
    }

    init(of url: URL) {
        self.init(
            name: url.host(percentEncoded: true)?.lowercased() ?? "",
            port: url.port ?? (url.scheme?.lowercased() == "https" ? 443 : 80))
    }

    init(name: String, port: Int?) {
        self.name = IPAddress(name)?.description ?? name
        self.port = port
    }

    var isWildcard: Bool { name.hasPrefix("*") }

    /// Whether some host and port match both.
    func overlaps(_ other: Self) -> Bool {
        (covers(other.name) || other.covers(name)) && (port == nil || other.port == nil || port == other.port)
    }

    private func covers(_ other: String) -> Bool { isWildcard ? other.hasSuffix(name.dropFirst()) : name == other }

}

extension HostPattern: CustomStringConvertible {
    package var description: String { name + (port.map { ":\($0)" } ?? "") }
}
