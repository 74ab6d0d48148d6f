import Foundation
import TenonSupport

/// Text under an optional YAML header, which stands between two lines of `---`.
struct MarkdownFile {
    private static let sizeLimit: Int = 1 << 20

    let header: YAMLNode
    let body: String

    /// A file without a header must not have one of `keys` under a line of dashes, as a misplaced header would.
    init(_ url: URL, keys: [String] = []) throws(TenonError) {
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
        } else if let line = Self.misplacedHeader(in: lines, keys: keys) {
            throw Place(path: url.path, line: line + 1).fault(
                "This looks like a header, but would be read as instructions. Start the file with it, between two lines of exactly ---."
            )
        }
        func parse(_ lines: some Sequence<Substring>) throws(TenonError) -> YAMLNode {
            try YAMLParser(lines.joined(separator: "\n"), path: url.path, firstLine: headerLines.lowerBound + 1)
                .document()
        }
        do {
            header = try parse(lines[headerLines])
        } catch {
            guard let lenient = try? parse(lines[headerLines].map(Self.quotingProse)) else { throw error }
            header = lenient
        }
        body = bodyLines.joined(separator: "\n").trimmingCharacters(in: .newlines)
    }

    /// Other tools take all of a description's line for text, though YAML gives a colon or a bracket in it a meaning.
    private static func quotingProse(_ line: Substring) -> Substring {
        guard let match = line.wholeMatch(of: /(description|argument-hint):\s+([^"'|>\s].*)/) else { return line }
        return "\(match.1): '\(match.2.replacing("'", with: "''"))'"
    }

    private static func misplacedHeader(in lines: [Substring], keys: [String]) -> Int? {
        lines.indices.prefix(20).first { index in
            let mark = lines[index].drop(while: \.isWhitespace)
            let next = lines[(index + 1)...].lazy.map { $0.drop(while: \.isWhitespace) }.first {
                !$0.isEmpty && $0.first != "#"
            }
            return !mark.isEmpty && mark.allSatisfy("-–—".contains)
                && keys.contains { next?.hasPrefix("\($0):") == true }
        }
    }
}
