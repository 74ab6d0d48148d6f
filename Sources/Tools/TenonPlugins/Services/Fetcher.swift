import Foundation
import TenonHTTP
import TenonJSON
import TenonSDK
import TenonSupport

/// Makes a plugin's HTTP requests. Every address, redirects included, must be both declared and granted.
struct Fetcher {
    /// A credential with its value.
    struct Key {
        let host: HostPattern
        let place: Credential.Place
        let value: String
    }

    private static let mostRedirects: Int = 5
    private static let bodyLimit: Int = Packet.maximumBody / 4
    private static let methods: [String] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
    /// These would send the request elsewhere, or change where it ends.
    private static let reservedHeaders: [String] = [
        "host", "content-length", "transfer-encoding", "connection", "upgrade",
    ]

    let declared: Plugin.Permissions
    let granted: Plugin.Permissions
    let keys: [Key]
    let redactor: Redactor
    let timeout: Duration
    let standIn: PluginServices.StandIn?
    let onUndeclared: @Sendable (String) -> Void

    func fetch(_ parameters: JSONReader) async throws -> JSON {
        var request = try read(parameters)
        do {
            for _ in 0...Self.mostRedirects {
                let response = try await send(request)
                guard [301, 302, 303, 307, 308].contains(response.status), let place = response.headers["Location"]
                else {
                    return try await describe(response, from: request.url)
                }
                let next = try Self.address(URL(string: place, relativeTo: request.url)?.absoluteString ?? place)
                if next.origin != request.url.origin {
                    (request.headers["Authorization"], request.headers["Cookie"]) = (nil, nil)
                }
                if response.status < 307, request.method != "HEAD" { (request.method, request.body) = ("GET", nil) }
                request.url = next
            }
        } catch let error as HTTPError {
            throw ToolFailure(redactor.scrub("Cannot reach \(request.url.origin): \(error)."))
        }
        throw ToolFailure("The request was redirected more than \(Self.mostRedirects) times.")
    }

    private func read(_ parameters: JSONReader) throws -> HTTPRequest {
        let method = try parameters["method"]?.string().uppercased() ?? "GET"
        guard Self.methods.contains(method) else {
            throw parameters.fault(at: "method", "must be one of \(Self.methods.joined(separator: ", ")).")
        }
        var request = HTTPRequest(method, try Self.address(parameters.required("url").string()), timeout: timeout)
        request.unpackingLimit = Self.bodyLimit
        request.body = try parameters["body"].map { Array(try $0.string().utf8) }
        for (name, value) in try parameters.table("headers") {
            guard name.isIdentifier, !Self.reservedHeaders.contains(name.lowercased()) else {
                throw value.fault("is not a header that a plugin may set.")
            }
            request.headers[name] = try value.string()
        }
        return request
    }

    /// A URL whose host no other parser could read differently.
    private static func address(_ text: String) throws -> URL {
        guard let url = URL(endpoint: text), url.user() == nil, case let host = HostPattern(of: url), !host.isWildcard,
            HostPattern(host.description) == host
        else {
            throw ToolFailure(
                "'\(text.excerpt(200))' is not a plain web address. Write one such as https://example.org/page.")
        }
        return url
    }

    private func send(_ original: HTTPRequest) async throws -> HTTPResponse {
        let host = HostPattern(of: original.url)
        guard declared.allows(host: host) else {
            onUndeclared("host \(host)")
            throw ToolFailure("The plugin does not declare the host \(host).")
        }
        if let response = try standIn?(original) { return response }
        guard granted.allows(host: host) else {
            throw ToolFailure("The plugin may not reach \(host). To allow that, pass --allow-host \(host)")
        }
        var request = original
        request.addresses = try await addresses(of: host)
        for key in keys where key.host.overlaps(host) {
            guard request.url.scheme?.lowercased() == "https" || !request.addresses.contains(where: \.isPublic) else {
                throw ToolFailure("A secret is never sent over the internet in the clear. Use https://.")
            }
            switch key.place {
            case .header(let name, let prefix): request.headers[name] = prefix + key.value
            case .query(let name): request.url.append(queryItems: [URLQueryItem(name: name, value: key.value)])
            }
        }
        return try await HTTPClient().send(request)
    }

    /// The request goes to just these, so that a second look-up cannot lead elsewhere.
    private func addresses(of host: HostPattern) async throws -> [IPAddress] {
        let addresses = await IPAddress.resolving(host.name)
        guard !addresses.isEmpty else { throw ToolFailure("There is no host named \(host.name).") }
        let named = granted.hosts.compactMap(HostPattern.init).filter { !$0.isWildcard }
        for address in addresses where !address.isPublic {
            let spellings =
                [HostPattern(name: address.description, port: host.port)]
                + (address.isLoopback && host.name == "localhost" ? [host] : [])
            guard !named.contains(where: { spellings.contains(where: $0.overlaps) }) else { continue }
            throw ToolFailure(
                "\(host.name) leads to a private address. To allow that, pass --allow-host \(spellings[0].description.shellQuoted)"
            )
        }
        return addresses
    }

    private func describe(_ response: HTTPResponse, from url: URL) async throws -> JSON {
        let body = try await response.body(stoppingPast: Self.bodyLimit)
        guard body.count <= Self.bodyLimit else {
            throw ToolFailure("The response is over the limit of \(Self.bodyLimit >> 20) MB.")
        }
        // A server may repeat the key, which the plugin must not learn that way.
        let clean = redactor.scrub(bytes: body)
        let text = String(validating: clean, as: UTF8.self)
        var headers = response.headers
        // These were true of the body before it was unpacked.
        if headers["Content-Encoding"] != nil { (headers["Content-Encoding"], headers["Content-Length"]) = (nil, nil) }
        return [
            "status": JSON(response.status), "url": .string(redactor.scrub(url.absoluteString)),
            "headers": .object(
                JSON.Object(headers.fields.map { ($0.lowercased(), .string(redactor.scrub($1))) })),
            "body": text.map(JSON.string), "base64": text == nil ? .string(Data(clean).base64EncodedString()) : nil,
        ]
    }
}
