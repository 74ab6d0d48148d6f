import Foundation

extension URL {
    /// The scheme, host and port: what may be shown of an address whose other parts can hold credentials.
    var origin: String { "\(scheme ?? "")://\(host() ?? "")\(port.map { ":\($0)" } ?? "")" }

    /// Where a server at this address takes chat completions.
    var chatCompletions: URL {
        if pathComponents.suffix(2) == ["chat", "completions"] { return self }
        let hasVersion: Bool = pathComponents.contains { $0.prefixMatch(of: /v\d/) != nil }
        return appending(path: hasVersion ? "chat/completions" : "v1/chat/completions")
    }
}
