import Glibc
import TenonSDK

struct SearchFiles: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The text to find.") let query: String
    }

    private static let maximumMatches: Int = 50
    private static let maximumExcerpt: Int = 200

    let name: String = "search_files"
    let description: String = "Find the files and lines that contain some text."

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(query: "ferry"), contains: "log.txt:2: Ferry at 9", files: ["log.txt": "\nFerry at 9"])]
    }

    func call(arguments: Arguments) throws -> String {
        let query: String = arguments.query.lowercased()
        guard !query.isEmpty else { throw ToolFailure("query must not be empty.") }
        let root = try Root()
        var matches: [String] = []
        var waiting: ArraySlice<Root.Item> = [try root.item(at: ".")]
        var visited: Set<String> = []
        while matches.count <= Self.maximumMatches, let item = waiting.popFirst() {
            try Task.checkCancellation()
            guard visited.insert(item.path).inserted else { continue }
            if item.isFolder {
                waiting += root.children(of: item)
            } else {
                matches += self.matches(of: query, in: item)
            }
        }
        if matches.count > Self.maximumMatches {
            matches = matches.prefix(Self.maximumMatches) + ["[More matches are not shown. Use a narrower query.]"]
        }
        return matches.isEmpty ? "No file contains '\(arguments.query)'." : matches.joined(separator: "\n")
    }

    private func matches(of query: String, in file: Root.Item) -> [String] {
        let lines: [String] = (try? file.lines()) ?? []
        let found: [String] = lines.enumerated().compactMap { number, line in
            offset(of: query, in: line).map { "\(file.name):\(number + 1): \(excerpt(of: line, around: $0))" }
        }
        return found.isEmpty && offset(of: query, in: file.name) != nil ? [file.name] : found
    }

    /// Where lowercase text starts in a line, in bytes and whatever the line's case.
    private func offset(of query: String, in line: String) -> Int? {
        line.lowercased().withCString { start in strstr(start, query).map { UnsafePointer($0) - start } }
    }

    private func excerpt(of line: String, around offset: Int) -> String {
        guard line.utf8.count > Self.maximumExcerpt else { return line }
        let rest: Substring.UTF8View = line.utf8.dropFirst(max(offset - Self.maximumExcerpt / 2, 0))
            .drop(while: UTF8.isContinuation)
        let text = String(decoding: rest, as: UTF8.self)
        return (rest.count < line.utf8.count ? "…" : "") + text.prefix(Self.maximumExcerpt)
            + (text.count > Self.maximumExcerpt ? "…" : "")
    }
}
