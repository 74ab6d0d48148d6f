package import FoundationEssentials

extension URL {
    /// The scheme, host and port: what may be shown of an address whose other parts can hold credentials.
    package var origin: String { "\(scheme ?? "")://\(host() ?? "")\(port.map { ":\($0)" } ?? "")" }

    /// Whether two addresses have one scheme, host and port, however those are spelled.
    package func hasOrigin(of other: URL) -> Bool {
        func parts(_ url: URL) -> [String?] {
            let scheme = url.scheme?.lowercased()
            return [scheme, url.host()?.lowercased(), "\(url.port ?? (scheme == "https" ? 443 : 80))"]
        }
        return parts(absoluteURL) == parts(other.absoluteURL)
    }

    /// Whether this starts with `http://` or `https://` and names a host.
    package var isWebAddress: Bool { ["http", "https"].contains(scheme?.lowercased()) && host()?.isEmpty == false }
}

extension URL {
    /// The address of a server, if the text is one.
    package init?(endpoint text: String) {
        guard let url = URL(string: text), url.isWebAddress else { return nil }
        self = url
    }
}
