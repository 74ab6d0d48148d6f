/// The passages that are close to a query, the best first, and before them the best of each file that it names.
struct Ranking {
    struct Hit {
        let entry: Index.Entry
        let score: Float
        let isClose: Bool
    }

    /// What having all of the query's words adds to a cosine.
    private static let weightOfWords: Float = 0.35
    /// What a passage with all of the words is taken to have while it has no vectors.
    private static let usualCosine: Float = 0.6
    /// The score from which a passage is close.
    private static let closeScore: Float = 0.36
    /// The share of the words that makes a passage close whatever it means, and the one that does so where only words count.
    private static let closeShares: (always: Float, byWordsAlone: Float) = (0.5, 0.14)
    /// A passage that trails the best by more than this is clearly worse. The second has the benefit of the doubt.
    private static let margins: (second: Float, later: Float) = (0.16, 0.09)
    /// How many passages are looked at sentence by sentence, in all and from a file that is named.
    private static let candidates: (all: Int, named: Int) = (100, 20)

    private(set) var named: [Hit] = []
    /// Those that are about as close as the best.
    private(set) var others: [Hit] = []

    /// - Parameters:
    ///   - terms: The query's words.
    ///   - meaning: Its vectors, if there is an embedding model.
    ///   - files: The passages of each file that it names.
    ///   - index: Where they are.
    init(terms: Terms, meaning: Meaning?, named files: [[Int]], in index: Index) throws {
        var rough = terms.shares.mapValues { Self.weightOfWords * $0 }
        if let meaning { try index.forEachMean { rough[$0, default: 0] += meaning.likeness(to: [$1]) } }
        // The words alone propose some, as a passage without vectors would lose to any that has them.
        let proposed =
            rough.best(Self.candidates.all) + terms.shares.best(Self.candidates.all / 4)
            + files.flatMap { $0.sorted { rough[$0] ?? 0 > rough[$1] ?? 0 }.prefix(Self.candidates.named) }
        let entries = try index.entries(Set(proposed).sorted())
        let inSentence = try terms.bestSentenceShares(in: entries)
        let vectors = try index.vectors(of: entries.map(\.id))
        let means = vectors.map(\.first)

        let hits: [Hit] = entries.indices.map { position in
            let share = 0.75 * (terms.shares[entries[position].id] ?? 0) + 0.25 * inSentence[position]
            guard let meaning else {
                return Hit(entry: entries[position], score: share, isClose: share >= Self.closeShares.byWordsAlone)
            }
            let likeness =
                vectors[position].isEmpty ? Self.usualCosine * share : meaning.likeness(to: vectors[position])
            let score = likeness + Self.weightOfWords * share
            return Hit(
                entry: entries[position], score: score - Self.commonness(of: position, among: means),
                isClose: score >= Self.closeScore || share >= Self.closeShares.always)
        }.sorted { ($1.score, $0.entry.file, $0.entry.id) < ($0.score, $1.entry.file, $1.entry.id) }

        named = files.map(Set.init).compactMap { ids in hits.first { ids.contains($0.entry.id) } }
            .sorted { $0.score > $1.score }
        let close = hits.filter(\.isClose)
        let best = close.first?.score ?? 0
        let near = close.enumerated().prefix { best - $1.score <= ($0 < 2 ? Self.margins.second : Self.margins.later) }
        // Beside a file that is named, another must do better.
        others = near.map(\.element).filter { hit in
            !named.contains { $0.entry.id == hit.entry.id }
                && (hit.score > named.first?.score ?? -1 || named.contains { $0.entry.file == hit.entry.file })
        }
    }

    /// What a passage loses for having several lookalikes. Forms and minutes are near many a query, and would crowd out the rest.
    private static func commonness(of position: Int, among means: [Vector?]) -> Float {
        guard let own = means[position] else { return 0 }
        let cosines = means.indices.filter { $0 != position }.compactMap { means[$0]?.cosine(with: own) }
        let nearest = cosines.sorted(by: >).prefix(4).reduce(0, +) / 4
        return 0.3 * max(nearest - 0.6, 0)
    }
}

extension [Int: Float] {
    /// The keys of the largest values, in order.
    func best(_ count: Int) -> [Int] {
        var kept: [(key: Int, value: Float)] = []
        func precedes(_ left: Element, _ right: Element) -> Bool { (right.value, left.key) < (left.value, right.key) }
        for element in self where kept.count < count || kept.last.map({ precedes(element, $0) }) == true {
            kept.insert(element, at: kept.firstIndex { precedes(element, $0) } ?? kept.count)
            if kept.count > count { kept.removeLast() }
        }
        return kept.map(\.key)
    }
}
