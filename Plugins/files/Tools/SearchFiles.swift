import PluginDocuments
import TenonSDK

struct SearchFiles: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "One or two key words.") let query: String
    }

    /// The matches stop here, which leaves room for the rest within what a session shows the model.
    private static let maximumLength: Int = 6_000
    /// The best file follows whole if it has no more characters than this, since the answer is often on another line.
    private static let longestShown: Int = 800
    private static let maximumNames: Int = 30

    let name: String = "search_files"
    let description: String = "Find the files and lines that contain some words."

    var examples: [ToolExample<Arguments>] {
        [ToolExample(Arguments(query: "ferry"), contains: "log.txt:2: Ferry at 9", files: ["log.txt": "\nFerry at 9"])]
    }

    func call(arguments: Arguments) throws -> String {
        guard !arguments.query.isEmpty else { throw ToolFailure("query must not be empty.") }
        let root = try Root()
        let search = try Search(arguments.query, in: root)
        var lines: [String]
        if let best = search.hits.first {
            lines = (search.isPartial ? ["[No file has all of the words. These have some.]"] : []) + matches(of: search)
            if let whole = try? Document(text: best.file.text(in: best.file.bytes())).lines.map(\.text),
                whole.count(where: { !$0.isEmpty }) > best.lineCount,
                whole.joined().count <= Self.longestShown
            {
                lines += ["[All of \(best.file.name):]"] + whole + whole.legend
            }
        } else {

            lines = ["No file\(search.skipped.isEmpty ? "" : " that was searched") contains '\(arguments.query)'."]
        }
        if search.hits.isEmpty || search.isPartial {
            let names = try root.files().prefix(Self.maximumNames + 1).map(\.name)
            if (1...Self.maximumNames).contains(names.count) {
                lines.append("[The files are \(names.joined(separator: ", "))]")
            }
        }
        if !search.skipped.isEmpty {
            let rest = search.skipped.count > 3 ? " and \(search.skipped.count - 3) more" : ""
            lines.append(
                "[Too large or not UTF-8 text, so not searched: \(search.skipped.prefix(3).joined(separator: ", "))\(rest)]"
            )
        }
        return lines.joined(separator: "\n")
    }

    private func matches(of search: Search) -> [String] {
        var room = Self.maximumLength
        let all = search.hits.lazy.flatMap { $0.lines.isEmpty ? [$0.file.name] : $0.lines }
        let shown = Array(all.prefix(Search.maximumLines)).prefix { line in
            room -= line.unicodeScalars.count + 1
            return room >= 0
        }
        let total = search.hits.reduce(0) { $0 + max($1.lineCount, 1) }
        guard total > shown.count else { return Array(shown) }
        return shown + [
            "[\(shown.count) of \(total) matches are shown, from \(search.hits.count) \(search.hits.count == 1 ? "file" : "files") in all. Use a narrower query.]"
        ]
    }
}
