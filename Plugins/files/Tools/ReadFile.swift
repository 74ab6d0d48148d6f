import PluginDocuments
import TenonSDK

struct ReadFile: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "The file's path.") let path: String
        @Guide(description: "Only to continue a long file.", .minimum(1)) let line: Int?
        @Guide(description: "Only to continue a long line.", .minimum(1)) var column: Int?
        @Guide(description: "Only if the file is not UTF-8.") var encoding: String?
        @Guide(description: "Only to see the tags of HTML.") var source: Bool?
    }

    /// With its footer, a page is within the 8,000 scalars of an output that a session shows the model.
    private static let pageLength: Int = 7_700

    let name: String = "read_file"
    let description: String = "Read a text, PDF, Word or Excel file."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(Arguments(path: "oban.txt", line: nil), output: "06:12", files: ["oban.txt": "06:12\n"]),
            ToolExample(Arguments(path: "../oban.txt", line: nil), error: "outside"),
        ]
    }

    func call(arguments: Arguments) async throws -> String {
        let file = try Root().existingItem(at: arguments.path)
        let (encoding, isSource) = (arguments.encoding, arguments.source == true)
        let content: Content =
            arguments.line == nil && !isSource
            ? try await file.content(encoding: encoding)
            : .text(try await file.document(encoding: encoding, isSource: isSource))
        switch content {
        case .text(let document): return try Self.page(of: document, named: file.name, from: arguments)
        case .cards(let cards): return Self.page(of: cards)
        }
    }

    private static func page(of cards: [String]) -> String {
        var room = pageLength - 1_000
        let shown = cards.prefix { card in
            defer { room -= card.unicodeScalars.count + 1 }
            return card.unicodeScalars.count < room || card == cards.first
        }
        let titles = cards.dropFirst(shown.count).map { $0.prefix { $0 != "\n" }.dropLast() }
        let rest = titles.isEmpty ? [] : ["[Not shown: \(titles.joined(separator: "; "))]"]
        return (shown + rest + ["[Use query_csv to look up, count or add up rows.]"]).joined(separator: "\n")
    }

    private static func page(of document: Document, named name: String, from start: Arguments) throws -> String {
        let (count, first, notes) = (document.lines.count, (start.line ?? 1) - 1, document.notes)
        guard count > 0 else { return "The file has no text." }
        guard first < count else { throw ToolFailure("\(name) ends at line \(count).") }

        var shown: [String] = []
        var room = max(pageLength - notes.joined().unicodeScalars.count, 1_000)
        for index in first..<count {
            let whole = document.text(at: index, isFirstShown: index == first).unicodeScalars
            // A model guesses a column from a search's line numbers, and would read 154 as 54. So only a long line has columns.
            let skipped = index == first && whole.count >= room ? (start.column ?? 1) - 1 : 0
            let line = whole.dropFirst(skipped)
            if line.count >= room, shown.isEmpty {
                let hint = "[Cut. The line is long; continue at line \(first + 1), column \(skipped + room + 1).]"
                return ([String(line.prefix(room)), hint] + notes).joined(separator: "\n")
            }
            room -= line.count + 1
            guard room >= 0 else { break }
            shown.append(String(line))
        }
        let next = first + shown.count + 1
        if next <= count { shown.append("[Cut. The file has \(count) lines; continue at line \(next).]") }
        return (shown + shown.legend + notes).joined(separator: "\n")
    }
}
