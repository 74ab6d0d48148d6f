import FoundationEssentials
import TenonHTTP
import TenonJSON
import TenonSupport

/// What the harness answers to one of a plugin's HTTP requests, in place of the server.
struct CannedReply: Sendable {
    private let method: String
    /// A `*` at its end stands for any rest.
    private let url: String
    private let status: Int
    private let headers: [String: String]
    private let body: String

    init(_ field: JSONReader) throws {
        try field.allow(keys: "url", "method", "status", "headers", "body")
        url = try field.required("url").string()
        method = try field["method"]?.string().uppercased() ?? "GET"
        status = try field["status"]?.integer() ?? 200
        headers = try field.table("headers").reduce(into: [:]) { $0[$1.key] = try $1.value.string() }
        body = field["body"].map { $0.json.string ?? $0.json.text() } ?? ""
    }

    func response(to request: HTTPRequest) -> HTTPResponse? {
        let address = request.url.absoluteString
        guard request.method == method, url.hasSuffix("*") ? address.hasPrefix(url.dropLast()) : address == url else {
            return nil
        }
        let (chunks, sink) = AsyncStream<[UInt8]>.makeStream()
        sink.yield(Array(body.utf8))
        sink.finish()
        return HTTPResponse(status: status, headers: HTTPHeaders(headers)) { await chunks.first { _ in true } }
    }
}
