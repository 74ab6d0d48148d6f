import TenonSDK

struct SearchFiles: PluginTool {
    @Generable
    struct Arguments {
        @Guide(description: "A question, or some key words.") let query: String
    }

    /// In characters. Two passages are shown even if they are longer together.
    private static let usualLength: Int = 1_500
    private static let mostPassages: Int = 4

    let name: String = "search_files"
    let description: String = "Find the passages in the files that are closest to a question or to some words."
    let onlyReads: Bool = true

    var examples: [ToolExample<Arguments>] {
        [
            ToolExample(
                Arguments(query: "ferry"), contains: "[log.txt:2]\nFerry at 9", files: ["log.txt": "\nFerry at 9"])
        ]
    }

    func call(arguments: Arguments) async throws -> String {
        guard !arguments.query.allSatisfy(\.isWhitespace) else { throw ToolFailure("query must not be empty.") }
        let query = Query(arguments.query)
        let search = try await Search(query, in: Root())
        var entries = (search.ranking.named + search.ranking.others).map(\.entry)[...]
        var gaps = Self.sentences(about: search.coverage, isThorough: entries.isEmpty)
        if query.isShortened {
            gaps.append("Only the first and last \(Query.longest / 2) characters of the query count.")
        }
        guard !entries.isEmpty else {
            throw ToolFailure((["Nothing in the files is close to that."] + gaps).joined(separator: " "))
        }

        var (shown, notes) = ([String](), [String]())
        while let entry = entries.first, shown.count < Self.mostPassages, case let text = Self.text(of: entry),
            shown.count < 2 || shown.reduce(text.count, { $0 + $1.count }) <= Self.usualLength
        {
            shown.append(text)
            let lines = entry.passage.text.split(separator: "\n").map(String.init)
            notes += (lines.legend + entry.notes.split(separator: "\n").map(String.init)).filter { !notes.contains($0) }
            entries.removeFirst()
        }
        if !entries.isEmpty {
            let places = entries.map { $0.passage.line > 1 ? "\($0.file) from line \($0.passage.line)" : $0.file }
            gaps.insert("More that is about as close is in \(Self.list(places)).", at: 0)
        }
        return ([shown.joined(separator: "\n\n")] + notes + gaps.map { "[\($0)]" }).joined(separator: "\n")
    }

    /// A passage, under a line that says where it is.
    private static func text(of entry: Index.Entry) -> String {
        let passage = entry.passage
        switch passage.kind {
        case .failure: return "[\(entry.file): \(passage.text)]"
        case .card: return "[\(entry.file)]\n\(passage.text)"
        case .text:
            let place = passage.page.map { ", page \($0)" } ?? ":\(passage.line)"
            let heading = passage.text.hasPrefix("#") ? nil : passage.headings.last
            return "[\(entry.file)\(place)\(heading.map { ", under \"\($0)\"" } ?? "")]\n\(passage.text)"
        }
    }

    /// What was not covered. What nobody would expect to be is named only if `isThorough`.
    private static func sentences(about coverage: Search.Coverage, isThorough: Bool) -> [String] {
        var sentences: [String] = []
        if case let names = coverage.unreadable + (isThorough ? coverage.binary : []), !names.isEmpty {
            sentences.append("Unreadable, so not searched: \(list(names)).")
        }
        if coverage.hasTooManyFiles { sentences.append("Only the nearest \(Search.mostFiles) files are searched.") }
        if coverage.unread > 0 { sentences.append("Not searched yet: \(coverage.unread) of the files.") }
        if let percent = coverage.byMeaning, percent < 100 {
            sentences.append("So far \(100 - percent)% of the text is searched only by its words.")
        }
        if coverage.byMeaning == nil, isThorough { sentences.append("Only words were compared, so try others.") }
        return sentences
    }

    private static func list(_ names: [String]) -> String {
        var seen: Set<String> = []
        let distinct = names.filter { seen.insert($0).inserted }
        return distinct.prefix(3).joined(separator: ", ") + (distinct.count > 3 ? " and others" : "")
    }
}
