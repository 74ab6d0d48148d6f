import TenonSDK

#exportPlugin(
    "web", description: "Reads web pages from the hosts that you allow.", permissions: [.host("*")],
    tools: [FetchPage()])

struct FetchPage: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The page's address.") let url: String
        @Guide(description: "Only to continue a long page.", .minimum(1)) let part: Int?
    }

    /// With its footer, a part is within the 8,000 scalars of an output that a session shows the model.
    private static let partLength: Int = 7_800

    let name: String = "fetch_page"
    let description: String = "Read a web page as text."

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(url: "file:///etc/hosts", part: nil), error: "web address")]
    }

    func call(arguments: Arguments) async throws -> String {
        let url = arguments.url.contains("://") ? arguments.url : "https://" + arguments.url
        let response = try await PluginHost.fetch(url, headers: ["Accept": "text/html, text/*, application/json"])
        guard response.status < 400 else { throw ToolFailure("\(url) answered with status \(response.status).") }
        let type = response.headers["content-type"]?.lowercased() ?? ""
        guard let source = response.text, !source.utf8.contains(0) else {
            throw ToolFailure("\(url) is not UTF-8 text\(type.isEmpty ? "" : " but \(type)"), so it cannot be read.")
        }
        let text = (type.contains("html") ? HTMLText(source).text : source).unicodeScalars
        let count = max((text.count + Self.partLength - 1) / Self.partLength, 1)
        let part = arguments.part ?? 1
        guard part <= count else { throw ToolFailure("The page ends at part \(count).") }
        let shown = String(text.dropFirst((part - 1) * Self.partLength).prefix(Self.partLength))
        return shown.isEmpty
            ? "The page has no text."
            : shown + (part < count ? "\n[Cut. The page has \(count) parts; continue at part \(part + 1).]" : "")
    }
}
