import PluginSQL
import TenonSDK

extension Index {
    /// How much a passage's title pulls each of its vectors, since a sentence seldom says what it is about.
    private static let titleWeight: Float = 0.3
    /// A passage with more sentences has neighbours joined.
    private static let mostSentences: Int = 16
    /// How many bytes of passages one request embeds: a fraction of a second's work.
    private static let batchSize: Int = 3_000

    /// Drops the vectors of any other model.
    func use(model: String) throws {
        guard try !isFrom(model) else { return }
        try database.transaction {
            guard try !isFrom(model) else { return }
            try database.execute(
                """
                INSERT INTO pending SELECT id, digest, length(text), size
                FROM means JOIN passages ON id = passage JOIN files ON name = file;
                DELETE FROM means; DELETE FROM vectors; DELETE FROM model;
                """)
            _ = try database.rows("INSERT INTO model VALUES (?)", .text(model))
        }
    }

    func isFrom(_ model: String) throws -> Bool { try database.rows("SELECT name FROM model") == [[.text(model)]] }

    /// Embeds the passages that have no vectors: those of `first` in its order, and then the smallest files' first.
    ///
    /// `goesOn` is asked before each batch, with the passages and the bytes that are done, and the bytes in all.
    func embedPending(
        first: [Int], model: String, while goesOn: (_ passages: Int, _ bytes: Int, _ total: Int) -> Bool
    ) async throws {
        let rows = try database.rows("SELECT passage, size FROM pending ORDER BY file_size, passage")
        let pending: [(id: Int, size: Int)] = rows.map { ($0[0].integer ?? 0, $0[1].integer ?? 0) }
        let sizes = Dictionary(uniqueKeysWithValues: pending)
        let (total, early) = (sizes.values.reduce(0, +), Set(first))
        var waiting = (first.filter { sizes[$0] != nil } + pending.map(\.id).filter { !early.contains($0) })[...]
        var bytes = 0
        while !waiting.isEmpty, goesOn(waiting.startIndex, bytes, total) {
            var batch: [Int] = []
            let end = bytes + Self.batchSize
            while bytes < end, batch.count < 24, let id = waiting.popFirst() {
                batch.append(id)
                bytes += sizes[id] ?? 0
            }
            try await embed(batch, model: model)
        }
    }

    /// Whether a passage waits for its vectors.
    func isPending(_ id: Int) throws -> Bool {
        try !database.rows("SELECT 1 FROM pending WHERE passage = ?", .integer(id)).isEmpty
    }

    /// Gives the pending passages that meet a condition, with one `?`, the vectors that are there for their text.
    func adoptVectors(where condition: String, _ value: Value) throws {
        let ready = "FROM pending JOIN vectors USING (digest) WHERE \(condition)"
        _ = try database.rows("INSERT INTO means SELECT passage, mean \(ready)", value)
        _ = try database.rows("DELETE FROM pending WHERE passage IN (SELECT passage \(ready))", value)
    }

    /// Visits every passage that has vectors, with that of its whole text.
    func forEachMean(_ visit: (_ passage: Int, Vector) -> Void) throws {
        let select = try database.prepare("SELECT passage, vector FROM means")
        while try select.step() { visit(select[0].integer ?? 0, Vector(bytes: select[1].blob ?? [])) }
    }

    /// That of a passage's whole text, and then those of its sentences. There are none while it is pending.
    func vectors(of ids: [Int]) throws -> [[Vector]] {
        let select = try database.prepare(
            "SELECT mean, sentences FROM passages JOIN vectors USING (digest) WHERE id = ?")
        return try ids.map { id in
            guard let row = try select.rows([.integer(id)]).first, let mean = row[0].blob, !mean.isEmpty else {
                return []
            }
            let rest = row[1].blob ?? []
            return [Vector(bytes: mean)]
                + stride(from: 0, to: rest.count, by: mean.count).map { Vector(bytes: rest[$0...].prefix(mean.count)) }
        }
    }

    private func embed(_ ids: [Int], model: String) async throws {
        // Another process may have done some of them.
        let entries = try entries(ids.filter(isPending))
        let titles = entries.map(\.title.composed)
        let sentences = entries.map { Self.sentences(of: $0.passage) }
        let texts = Array(Set(titles + sentences.joined()))
        let embeddings = try await PluginHost.embed(texts)
        guard embeddings.model == model, embeddings.vectors.count == texts.count else {
            throw ToolFailure("The embedding model changed during the search. Search again.")
        }
        let numbers = Dictionary(uniqueKeysWithValues: zip(texts, embeddings.vectors))
        try database.transaction {
            guard try isFrom(model) else { return }
            let add = try database.prepare("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)")
            for (index, entry) in entries.enumerated() {
                let title = (numbers[titles[index]] ?? [], Self.titleWeight)
                let own = sentences[index].map { (numbers[$0] ?? [], Float(1)) }
                let mean = Vector(sumOf: [(Vector.direction(ofSum: own), 1), title])
                let each = own.flatMap { Vector(sumOf: [$0, title]).bytes }
                try add.run(entry.digest, .blob(mean.bytes), .blob(each))
                try adoptVectors(where: "digest = ?", entry.digest)
            }
        }
    }

    private static func sentences(of passage: Passage) -> [String] {
        // A card can be longer than any other passage, and its start says what the table is.
        let all = Sentences.all(in: String(passage.text.prefix(2_000)).composed)
        guard !all.isEmpty else { return [passage.text] }
        let step = (all.count + mostSentences - 1) / mostSentences
        return stride(from: 0, to: all.count, by: step).map { all[$0...].prefix(step).joined(separator: "\n") }
    }
}
