/// The page at `/`.
enum Workbench {
    static let page = String(decoding: PackageResources.workbench_html, as: UTF8.self)

    /// The page may load nothing, talk only to this server, and be framed by no other.
    static let headers: [String: String] = [
        "Content-Type": "text/html; charset=utf-8", "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy":
            "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
    ]
}
