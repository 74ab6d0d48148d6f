import Glibc
import PluginSQL

/// The words of a query, each weighed by its rarity in an index. Nothing here knows a language.
struct Terms {
    /// A word, or the start of one, as FTS5 matches it.
    private struct Pattern {
        let expression: Value
        let weight: Float
    }

    /// A word also matches others that start with the same letters, up to this many, so that "watering" finds "water".
    private static let stemLength: Int = 5
    private static let stemWeight: Float = 0.7

    /// For each passage that has any of the words, its share of their weight, from 0 to 1.
    private(set) var shares: [Int: Float] = [:]

    private let database: Database
    /// For each word.
    private var patterns: [[Pattern]] = []
    private var total: Float = 0

    init(_ query: Query, in index: Index) throws {
        database = index.database
        // SQLite cuts and folds the query's words, just as it did the files'.
        try fillScratch(with: [query.text.asWords])
        let words = try database.rows("SELECT term FROM scratch_words").compactMap { $0[0].text }
        let count = Float(try index.count(of: "passages"))
        func rarity(_ holders: Int) -> Float {
            log(1 + (max(count - Float(holders), 0) + 0.5) / (Float(holders) + 0.5))
        }

        for word in words {
            // In any language the shortest words say the least.
            let hasDigit = word.contains(where: \.isNumber)
            let importance = hasDigit ? 1 : min(max(Float(word.utf8.count) - 1, 0.1) / 4, 1)
            var forms: [(text: String, weight: Float)] = [("\"\(word)\"", 1)]
            if !hasDigit, word.count >= 3 {
                forms.append(("\"\(word.prefix(min(max(word.count - 1, 3), Self.stemLength)))\"*", Self.stemWeight))
            }
            let holders = try forms.map { try rows(of: "words", matching: .text($0.text)) }
            let own = zip(forms, holders).map {
                Pattern(expression: .text($0.text), weight: importance * $0.weight * rarity($1.count))
            }
            // A word that no file has counts as a rare one that each passage lacks.
            total += importance * rarity(holders.first { !$0.isEmpty }?.count ?? 1)
            patterns.append(own)
            Self.add(own, heldBy: holders, to: &shares)
        }
        shares = shares.mapValues { $0 / total }
    }

    /// For each entry, the largest share that one of its sentences has, together with its title.
    func bestSentenceShares(in entries: [Index.Entry]) throws -> [Float] {
        let sentences: [(entry: Int, text: String)] = entries.enumerated().flatMap { position, entry in
            let own = entry.passage.kind == .failure ? [] : Sentences.all(in: entry.passage.text)
            let title = entry.title
            return (own.isEmpty ? [""] : own).map { (position, "\(title) \($0)".asWords) }
        }
        try fillScratch(with: sentences.map(\.text))
        var weights: [Int: Float] = [:]
        for own in patterns {
            Self.add(own, heldBy: try own.map { try rows(of: "scratch", matching: $0.expression) }, to: &weights)
        }
        var best = [Float](repeating: 0, count: entries.count)
        for (row, weight) in weights { best[sentences[row].entry] = max(best[sentences[row].entry], weight / total) }
        return best
    }

    /// Adds a word's weight to the rows that have it or, failing that, its stem's. Both lists of rows are in order.
    private static func add(_ patterns: [Pattern], heldBy holders: [[Int]], to weights: inout [Int: Float]) {
        guard let widest = holders.last, let stem = patterns.last else { return }
        var exact = holders[0][...]
        for row in widest {
            exact = exact.drop { $0 < row }
            weights[row, default: 0] += exact.first == row ? patterns[0].weight : stem.weight
        }
    }

    private func rows(of table: String, matching expression: Value) throws -> [Int] {
        let select = try database.prepare("SELECT rowid FROM \(table) WHERE \(table) MATCH ? ORDER BY rowid")
        select.bind(expression, at: 0)
        var rows: [Int] = []
        while try select.step() { rows.append(select[0].integer ?? 0) }
        return rows
    }

    private func fillScratch(with texts: [String]) throws {
        try database.execute("INSERT INTO scratch(scratch) VALUES ('delete-all')")
        let insert = try database.prepare("INSERT INTO scratch(rowid, text) VALUES (?, ?)")
        for (row, text) in texts.enumerated() { try insert.run(.integer(row), .text(text)) }
    }
}
