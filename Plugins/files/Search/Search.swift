import Synchronization
import TenonSDK

/// One search: it brings the index up to date as far as its time allows, and ranks the passages.
struct Search {
    /// What the search has not looked at.
    struct Coverage {
        var unreadable: [String] = []
        var binary: [String] = []
        /// How many files there was no time to read.
        var unread: Int = 0
        var hasTooManyFiles: Bool = false
        /// The percentage of the passages that were compared by meaning, or `nil` if there is no embedding model.
        var byMeaning: Int?
    }

    static let mostFiles: Int = 100_000
    static let defaultSeconds: String = "3"

    /// The time that a search may run over to finish the index, and that reading the files always has.
    private static let overtime: Duration = .seconds(12)
    /// The passages that words find best get their vectors whatever the time.
    private static let alwaysEmbedded: Int = 8
    private static let mostNamed: Int = 20
    private static let hasExplainedWordsAlone = Atomic<Bool>(false)

    let ranking: Ranking
    let coverage: Coverage

    init(_ query: Query, in root: Root) async throws {
        let (start, budget) = (ContinuousClock.now, try Self.budget())
        let embeddings = try await Self.embed(query)
        (ranking, coverage) = try await IndexFolder(for: root).withIndex { index in
            var coverage = Coverage()
            let named = try await index.exclusively {
                try await Self.update(
                    index, from: root, for: query, until: .now + max(budget, Self.overtime), coverage: &coverage)
            }
            if let model = embeddings?.model {
                try index.use(model: model)
                try await Self.embed(in: index, model: model, for: query, named: named, since: start, budget: budget)
            }
            return try await index.exclusively {
                try index.reading {
                    coverage.unreadable = try index.files(with: .unreadable)
                    coverage.binary = try index.files(with: .binary)
                    // Another process may have put in another model's vectors.
                    var meaning: Meaning?
                    if let embeddings, try index.isFrom(embeddings.model) {
                        meaning = Meaning(readings: embeddings.vectors.map { Vector(sumOf: [($0, 1)]) })
                        let (pending, total) = try (index.count(of: "pending"), index.count(of: "passages"))
                        coverage.byMeaning = pending == 0 ? 100 : 100 * (total - pending) / max(total, 1)
                    }
                    let ranking = try Ranking(
                        terms: Terms(query, in: index), meaning: meaning, named: named.map(index.passages), in: index)
                    return (ranking, coverage)
                }
            }
        }
    }

    /// Reads what has changed, starting with the files that the query names, and returns those.
    private static func update(
        _ index: Index, from root: Root, for query: Query, until deadline: ContinuousClock.Instant,
        coverage: inout Coverage
    ) async throws -> [String] {
        // The index may lie beneath the root.
        let own = PluginHost.dataFolder.map { ($0 + "/").utf8 }
        let found = try root.files().lazy.filter { file in !(own.map(file.path.utf8.starts) ?? false) }
        let all = Array(found.prefix(mostFiles + 1))
        try Task.checkCancellation()
        let files = all.prefix(mostFiles)
        let named = Array(query.namedFiles(among: files.map(\.name)).prefix(mostNamed))
        coverage.hasTooManyFiles = all.count > files.count
        coverage.unread = try await index.update(
            from: files.filter { named.contains($0.name) } + files.filter { !named.contains($0.name) }, until: deadline)
        return named
    }

    private static func budget() throws -> Duration {
        let text = PluginHost.setting("index_seconds") ?? defaultSeconds
        guard let seconds = Double(text), (0...1e6).contains(seconds) else {
            throw ToolFailure("The setting files.index_seconds is '\(text)'. Set it to a number from 0 to 1000000.")
        }
        return .seconds(seconds)
    }

    /// Gives `nil` if the host has no embedding model, and tells the user so the first time.
    private static func embed(_ query: Query) async throws -> Embeddings? {
        do {
            return try await PluginHost.embed(query.readings)
        } catch let failure as ToolFailure {
            try Task.checkCancellation()
            if !hasExplainedWordsAlone.exchange(true, ordering: .relaxed) {
                PluginHost.log("Search is by words alone. \(failure.message)")
            }
            return nil
        }
    }

    /// Embeds the passages that are likeliest to matter first, and stops after `budget` unless the end is near.
    private static func embed(
        in index: Index, model: String, for query: Query, named: [String], since start: ContinuousClock.Instant,
        budget: Duration
    ) async throws {
        guard try index.count(of: "pending") > 0 else { return }
        let terms = try index.reading { try Terms(query, in: index) }
        let ofNamed = try named.flatMap(index.passages).sorted { terms.shares[$0] ?? 0 > terms.shares[$1] ?? 0 }.prefix(
            50)
        let byWords = terms.shares.best(100)
        var seen: Set<Int> = []
        let urgent = (ofNamed.prefix(alwaysEmbedded / 2) + byWords.prefix(alwaysEmbedded))
        let first = (urgent + ofNamed + byWords).filter { seen.insert($0).inserted }
        let required = try Set(urgent).filter(index.isPending).count
        let (begun, deadline) = (ContinuousClock.now, start + budget)
        let latest: ContinuousClock.Instant = deadline + min(budget * 4, overtime)
        try await index.embedPending(first: first, model: model) { passages, bytes, total in
            let fraction = Double(bytes) / Double(max(total, 1))
            if bytes > 0 { PluginHost.progress(fraction, "Indexing by meaning") }
            let now: ContinuousClock.Instant = .now
            let endsSoon = bytes > 0 && (now - begun) / fraction < latest - begun
            return passages < required || now < deadline || endsSoon
        }
    }
}
