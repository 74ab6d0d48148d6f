import Foundation

extension URL {
    /// Where a server at this address takes chat completions.
    var chatCompletions: URL {
        if pathComponents.suffix(2) == ["chat", "completions"] { return self }
        let hasVersion = pathComponents.contains { $0.prefixMatch(of: /v\d/) != nil }
        return appending(path: hasVersion ? "chat/completions" : "v1/chat/completions")
    }
}
