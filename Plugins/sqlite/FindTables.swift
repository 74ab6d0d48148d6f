import PluginSQL
import TenonSDK

/// The lookup of a database whose cards are too many for its instructions.
struct FindTables: Tool {
    @Generable
    struct Arguments {
        @Guide(description: "A question, or some key words.") let query: String
    }

    private static let mostTables: Int = 3
    /// In characters. One card is shown even if it is longer.
    private static let longestResult: Int = 1_200
    /// Words are compared by this many letters, so that a plural finds its singular.
    private static let stemLength: Int = 4
    /// The host embeds no more at once.
    private static let mostEmbedded: Int = 500

    let name: String = "find_tables"
    let description: String = "In a large database, describe the tables that are closest to a question."
    let onlyReads: Bool = true

    func call(arguments: Arguments) async throws -> String {
        let database = try Database()
        guard try !database.tableNames().isEmpty else { return "The database has no tables." }
        guard try database.allCards() == nil else {
            throw ToolFailure("The database is small, and list_tables describes all of it.")
        }
        let tables = try database.tableNames().filter { !database.isView($0) }
        let scores = await Self.scores(of: tables.map(database.outline), for: arguments.query)
        let best = scores.max() ?? 0
        let close = tables.indices.filter { scores[$0] > 0 && scores[$0] >= best / 2 }.sorted {
            scores[$0] > scores[$1]
        }
        var cards: [String] = []
        for card in try close.prefix(Self.mostTables).compactMap({ try database.card(of: tables[$0]) }) {
            let text = card.summary.joined(separator: "\n")
            if cards.isEmpty || cards.joined().count + text.count <= Self.longestResult { cards.append(text) }
        }
        guard !cards.isEmpty else { throw ToolFailure("No table is close to that. Use list_tables.") }
        return cards.joined(separator: "\n")
    }

    /// How close each outline is, by the rare words that it shares and, if the host has embeddings, by meaning.
    private static func scores(of outlines: [String], for query: String) async -> [Float] {
        let texts = ([query] + outlines).map(words)
        let stems = texts.map { Set($0.map { $0.prefix(stemLength) }) }
        let weights = stems[0].map { stem in (stem, 1 / Float(max(stems.dropFirst().count { $0.contains(stem) }, 1))) }
        let shared = stems.dropFirst().map { own in weights.reduce(0) { $0 + (own.contains($1.0) ? $1.1 : 0) } }
        let most = max(shared.max() ?? 0, 1)
        guard outlines.count <= mostEmbedded,
            let vectors = try? await PluginHost.embed([query] + texts.dropFirst().map { $0.joined(separator: " ") })
                .vectors
        else { return shared }
        return zip(shared, vectors.dropFirst()).map {
            $0 / most / 2 + zip($1, vectors[0]).reduce(0) { $0 + $1.0 * $1.1 }
        }
    }

    /// Splits at anything but a letter, and between the parts of a camel-case name.
    private static func words(of text: String) -> [String] {
        text.replacing("REFERENCES", with: "").replacing(/(\p{Ll})(\p{Lu})/) { "\($0.1) \($0.2)" }.lowercased()
            .split { !$0.isLetter }.filter { $0.count > 2 }.map(String.init)
    }
}
