import Foundation
import TenonSupport

/// Text under an optional YAML header, which stands between two lines of `---`.
struct MarkdownFile {
    private static let sizeLimit: Int = 1 << 20

    let header: YAMLNode
    let body: String

    init(_ url: URL) throws(TenonError) {
        let lines: [Substring] = try TextFile(url, limit: Self.sizeLimit).text
            .split(separator: "\n", omittingEmptySubsequences: false)
            .map { $0.dropLast($0.reversed().prefix(while: \.isWhitespace).count) }
        var headerLines: Range<Int> = 0..<0
        var bodyLines: ArraySlice<Substring> = lines[...]
        if let start = lines.firstIndex(where: { !$0.isEmpty }), lines[start] == "---" {
            guard let end = lines[(start + 1)...].firstIndex(of: "---") else {
                throw Place(path: url.path, line: start + 1).fault(
                    "The header never ends. Close it with a line of ---.")
            }
            headerLines = start + 1..<end
            bodyLines = lines[(end + 1)...]
        }
        let text = lines[headerLines].joined(separator: "\n")
        header = try YAMLParser(text, path: url.path, firstLine: headerLines.lowerBound + 1).document()
        body = bodyLines.joined(separator: "\n").trimmingCharacters(in: .newlines)
    }
}
