import TenonHTTP
import TenonSupport

/// Decides from its headers whether a request is let in.
struct Gatekeeper: Sendable {
    /// These tell nothing of the server's models, tools or use.
    private static let openPaths: [String] = ["/", "/health"]

    let options: Server.Options

    /// Throws for a request that is turned away. A browser's preflight request is answered here.
    func screen(_ exchange: Exchange) throws(Rejection) {
        let host = exchange.headers["Host"]?.lowercased() ?? ""
        try check(host: host)
        if let origin = exchange.headers["Origin"]?.lowercased(),
            !["http://\(host)", "https://\(host)"].contains(origin)
        {
            guard options.origins.contains(origin) else {
                throw Rejection(
                    403, "origin_not_allowed",
                    "Pages from this origin may not use the server. Start it with --allow-origin.")
            }
            exchange.extraHeaders = [
                "Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": "Mcp-Session-Id",
                "Vary": "Origin",
            ]
            if exchange.method == "OPTIONS" {
                let allowed = exchange.headers["Access-Control-Request-Headers"] ?? "*"
                return exchange.send(
                    status: 200,
                    headers: [
                        "Access-Control-Allow-Methods": "GET, POST, DELETE", "Access-Control-Allow-Headers": allowed,
                    ], body: "")
            }
        }
        if !Self.openPaths.contains(exchange.path) { try check(authorization: exchange.headers["Authorization"] ?? "") }
        if exchange.declaredLength ?? 0 > Exchange.bodyLimit { throw .tooLarge }
    }

    /// Without a key, a page could reach the server by having a name of its own resolve to this machine.
    private func check(host: String) throws(Rejection) {
        let name = host.replacing(/:\d+$/, with: "")
        let isLocal = name == "localhost" || IPAddress(name)?.isLoopback == true
        guard !isLocal, !options.hostNames.contains(name), options.key == nil || !options.hostNames.isEmpty else {
            return
        }
        throw Rejection(403, "host_not_allowed", "The server does not go by this name. Start it with --server-name.")
    }

    private func check(authorization: String) throws(Rejection) {
        guard let key = options.key else { return }
        let given = authorization.lowercased().hasPrefix("bearer ") ? authorization.dropFirst(7) : ""
        // Hashes are compared, so that the time taken says nothing of the key.
        guard SHA256.hexDigest(of: given.utf8) != SHA256.hexDigest(of: key.utf8) else { return }
        throw Rejection(
            401, "invalid_api_key", "The API key is missing or wrong. Send it as 'Authorization: Bearer KEY'.")
    }
}

extension Rejection {
    static let tooLarge = Rejection(
        413, "request_too_large", "The request is over the limit of \(Exchange.bodyLimit >> 20) MB.")
}
