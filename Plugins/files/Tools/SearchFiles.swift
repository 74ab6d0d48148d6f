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
        let query = arguments.query.lowercased()
        guard !query.isEmpty else { throw ToolFailure("query must not be empty.") }
        let words: [String] = query.split(whereSeparator: \.isWhitespace).map(String.init)
        var matches = try matches(of: [query])
        if matches.isEmpty, words.count > 1 { matches = try self.matches(of: words) }
        return matches.isEmpty ? "No file contains '\(arguments.query)'." : matches.joined(separator: "\n")
    }

    private func matches(of terms: [String]) throws -> [String] {
        var matches: [String] = []
        for file in try Root().files() {
            matches += self.matches(of: terms, in: file)
            if matches.count > Self.maximumMatches {
                return matches.prefix(Self.maximumMatches) + ["[More matches are not shown. Use a narrower query.]"]
            }
        }
        try Task.checkCancellation()
        return matches
    }

    /// The lines that have any of the terms, if the file's name and text have them all.
    private func matches(of terms: [String], in file: Root.Item) -> [String] {
        let lines: [String] = (try? file.lines()) ?? []
        let texts: [String] = [file.name] + lines
        guard terms.allSatisfy({ term in texts.contains { offset(of: term, in: $0) != nil } }) else { return [] }
        let found = lines.enumerated().compactMap { number, line in
            terms.compactMap { offset(of: $0, in: line) }.first.map {
                "\(file.name):\(number + 1): \(excerpt(of: line, around: $0))"
            }
        }
        return found.isEmpty ? [file.name] : found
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
