import PluginDocuments
import TenonSDK

#exportPlugin(
    "web", description: "Reads web pages and documents from the hosts that you allow.",
    permissions: [.host("*"), .run(Document.pdfProgram)], concurrent: true, tools: [FetchPage()])

struct FetchPage: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The page's address.") let url: String
        @Guide(description: "Only to continue a long page.", .minimum(1)) let part: Int?
    }

    /// With its footer, a part is within the 8,000 scalars of an output that a session shows the model.
    private static let partLength: Int = 7_700

    let name: String = "fetch_page"
    let description: String = "Read a web page or a PDF as text."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(url: "file:///etc/hosts", part: nil), error: "web address")]
    }

    func call(arguments: Arguments) async throws -> String {
        let url = arguments.url.contains("://") ? arguments.url : "https://" + arguments.url
        let document = try await Self.document(at: url)
        let text = document.lines.indices.map { document.text(at: $0) }.joined(separator: "\n").unicodeScalars
        let count = max((text.count + Self.partLength - 1) / Self.partLength, 1)
        let part = arguments.part ?? 1
        guard part <= count else { throw ToolFailure("The page ends at part \(count).") }
        let shown = String(text.dropFirst((part - 1) * Self.partLength).prefix(Self.partLength))
        guard !shown.isEmpty else { return "The page has no text." }
        let rest = part < count ? ["[Cut. The page has \(count) parts; continue at part \(part + 1).]"] : []
        return ([shown] + document.notes + rest).joined(separator: "\n")
    }

    private static func document(at url: String) async throws -> Document {
        let accepted = "text/html, text/*, application/json, application/pdf, */*;q=0.1"
        let response = try await PluginHost.fetch(url, headers: ["Accept": accepted])
        guard response.status < 400 else { throw ToolFailure("\(url) answered with status \(response.status).") }
        let type = response.headers["content-type"]?.lowercased() ?? ""
        let start = String(decoding: response.bytes.prefix(200), as: UTF8.self)
        let isHTML = type.contains("html") || (type.isEmpty && start.contains(/(?i)<(!doctype html|html)/))
        let format = Format(of: response.bytes, extension: isHTML ? "html" : "")
        return try await Document(response.bytes, format: format, name: url, encoding: WebText.charset(inType: type))
    }
}
