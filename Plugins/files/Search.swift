import Glibc
import PluginDocuments
import TenonSDK

/// The files that match a query, the best first. The whole query beats any of its words, and rare words beat common ones.
struct Search {
    /// A file with something of the query in its name or its text.
    struct Hit {
        let file: Root.Item
        /// The positions of the terms that it has.
        var terms: Set<Int> = []
        /// Those of them that are in its name.
        var termsInName: Set<Int> = []
        /// The first lines that match, each with its place.
        var lines: [String] = []
        var lineCount: Int = 0
    }

    static let maximumLines: Int = 50
    private static let maximumExcerpt: Int = 200
    private static let maximumTerms: Int = 32
    /// Words are matched by this many letters, so that "watering" finds "water".
    private static let stemLength: Int = 5
    private static let fillers: Set<Substring> = [
        "the", "and", "for", "with", "from", "what", "that", "are", "was", "how",
    ]

    private(set) var hits: [Hit] = []
    /// Whether even the best file lacks some of the words.
    private(set) var isPartial: Bool = false
    /// The files that are too large to read, or are not text.
    private(set) var skipped: [String] = []
    private var fileCount: Int = 0

    init(_ query: String, in root: Root) throws {
        let phrase = query.lowercased()
        try scan(root, for: [phrase])
        guard hits.isEmpty, case let terms = Self.terms(of: phrase), !terms.isEmpty, terms != [phrase] else { return }
        try scan(root, for: terms)
        let rarities = terms.indices.map { term in
            log(1 + Double(fileCount) / Double(max(hits.count { $0.terms.contains(term) }, 1)))
        }
        // A word in a file's name counts twice.
        let scored = hits.map { hit in
            (hit: hit, score: (hit.terms.sorted() + hit.termsInName.sorted()).reduce(0) { $0 + rarities[$1] })
        }.sorted {
            ($0.hit.terms.count == terms.count ? 1 : 0, $0.score) > (
                $1.hit.terms.count == terms.count ? 1 : 0, $1.score
            )
        }
        guard let best = scored.first else { return }
        isPartial = best.hit.terms.count < terms.count
        hits = scored.filter { isPartial ? $0.score >= best.score / 2 : $0.hit.terms.count == terms.count }.map(\.hit)
    }

    private static func terms(of phrase: String) -> [String] {
        let words = phrase.split { !$0.isLetter && !$0.isNumber }.filter { word in
            !fillers.contains(word) && (word.utf8.count > 2 || word.contains(where: \.isNumber))
        }
        let stems = words.map { word in
            word.contains(where: \.isNumber)
                ? word : word.dropLast(word.count > 3 && word.last == "s" ? 1 : 0).prefix(stemLength)
        }
        return Set(stems.prefix(maximumTerms).map(String.init)).sorted()
    }

    private mutating func scan(_ root: Root, for terms: [String]) throws {
        skipped = []
        fileCount = 0
        for file in try root.files() {
            fileCount += 1
            let lines = try? Document(text: file.text(in: file.bytes())).lines.map(\.text)
            if lines == nil { skipped.append(file.name) }
            var hit = Hit(file: file)
            hit.terms = Set(Self.places(of: terms, in: file.name).keys)
            hit.termsInName = hit.terms
            for (number, line) in zip(1..., lines ?? []) {
                let places = Self.places(of: terms, in: line)
                guard let offset = places.values.min() else { continue }
                hit.terms.formUnion(places.keys)
                hit.lineCount += 1
                if hit.lineCount <= Self.maximumLines {
                    hit.lines.append("\(file.name):\(number): \(Self.excerpt(of: line, around: offset))")
                }
            }
            if !hit.terms.isEmpty { hits.append(hit) }
        }
        try Task.checkCancellation()
    }

    /// Where each lowercase term that a line has starts in it, in bytes and whatever the line's case.
    private static func places(of terms: [String], in line: String) -> [Int: Int] {
        line.lowercased().withCString { start in
            terms.indices.reduce(into: [:]) { $0[$1] = strstr(start, terms[$1]).map { UnsafePointer($0) - start } }
        }
    }

    private static func excerpt(of line: String, around offset: Int) -> String {
        guard line.utf8.count > maximumExcerpt else { return line }
        let rest = line.utf8.dropFirst(max(offset - maximumExcerpt / 2, 0)).drop(while: UTF8.isContinuation)
        let text = String(decoding: rest, as: UTF8.self)
        return (rest.count < line.utf8.count ? "…" : "") + text.prefix(maximumExcerpt)
            + (text.count > maximumExcerpt ? "…" : "")
    }
}
