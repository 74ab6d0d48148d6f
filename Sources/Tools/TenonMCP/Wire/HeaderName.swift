import FoundationEssentials
import TenonJSON

/// The HTTP headers that the protocol defines.
enum HeaderName {
    static let session: String = "Mcp-Session-Id"
    static let version: String = "MCP-Protocol-Version"
    static let method: String = "Mcp-Method"
    static let name: String = "Mcp-Name"
    static let argumentPrefix: String = "Mcp-Param-"
}

extension RPCMessage {
    /// What a request of the stateless revision repeats in its headers, for proxies to route by.
    var routingHeaders: [String: String] {
        guard case .request(_, let method, let parameters) = self,
            let version = parameters["_meta"]?[MetaKey.version]?.string
        else { return [:] }
        var headers = [HeaderName.version: version, HeaderName.method: method]
        if method == "tools/call" { headers[HeaderName.name] = parameters["name"]?.asHeaderValue }
        return headers
    }
}

extension JSON {
    /// The value as a header carries it: plainly if it can, and otherwise in base 64.
    var asHeaderValue: String {
        let text = string ?? text()
        let isPlain =
            text.utf8.allSatisfy { (0x20...0x7E).contains($0) } && text.first != " " && text.last != " "
            && !text.hasPrefix("=?")
        return isPlain ? text : "=?base64?\(Data(text.utf8).base64EncodedString())?="
    }

    /// The headers for those of a call's arguments that this schema marks with `x-mcp-header`.
    func headers(for arguments: JSON) -> [String: String] {
        (self["properties"]?.object ?? [:]).reduce(into: [:]) { headers, property in
            guard let value = arguments[property.key], value != .null else { return }
            if let name = property.value["x-mcp-header"]?.string {
                headers[HeaderName.argumentPrefix + name] = value.asHeaderValue
            }
            headers.merge(property.value.headers(for: value)) { $1 }
        }
    }
}
