import Glibc
import PluginSQL

/// The passages of one root's files, with their words and their vectors.
///
/// Any number of processes may use it. They take turns to read the files and to rank, but embed side by side, which is
/// safe because vectors belong to a text and not to a place.
struct Index {
    /// A passage as it is stored.
    struct Entry {
        let id: Int
        /// Of its title and its text, which is all that its vectors depend on.
        let digest: Value
        let file: String
        let passage: Passage
        /// What of the file could not be read, a line each.
        let notes: String

        /// What it is about, as far as its file's name and its headings say.
        var title: String { Index.title(of: passage, in: file) }
    }

    /// Raise this when the schema, the passages or the text of documents change. An index is then built anew.
    static let version: Int = 1
    static let lockSuffix: String = "-lock"
    /// Only which passages have a word is kept, and a mark stays in its word, as Indic scripts need.
    private static let wordOptions: String = """
        content = '', detail = none, columnsize = 0, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Mn Mc'"
        """

    /// `vectors` go by a digest of their text, so that a changed file keeps those of its unchanged passages.
    /// `means` repeats each passage's own vector, to be scanned, and `pending` the passages that have none yet.
    private static let schema: String = """
        CREATE TABLE files(name TEXT PRIMARY KEY, size INTEGER, changed INTEGER, notes TEXT, gap INTEGER) WITHOUT ROWID;
        CREATE TABLE passages(
            id INTEGER PRIMARY KEY AUTOINCREMENT, file TEXT, digest INTEGER, kind INTEGER, line INTEGER, page INTEGER,
            headings TEXT, title TEXT, text TEXT, words TEXT);
        CREATE INDEX passages_of_file ON passages(file, digest);
        CREATE VIRTUAL TABLE words USING fts5(title, body, \(wordOptions));
        INSERT INTO words(words, rank) VALUES ('hashsize', 16000000);
        CREATE TABLE vectors(digest INTEGER PRIMARY KEY, mean BLOB, sentences BLOB);
        CREATE TABLE means(passage INTEGER PRIMARY KEY, vector BLOB);
        CREATE TABLE pending(passage INTEGER PRIMARY KEY, digest INTEGER, size INTEGER, file_size INTEGER);
        CREATE INDEX pending_by_digest ON pending(digest);
        CREATE TABLE model(name TEXT);
        PRAGMA user_version = \(version);
        """

    /// A place to cut other text into words in just the same way, and the list of those words.
    private static let scratch: String = """
        CREATE VIRTUAL TABLE temp.scratch USING fts5(text, \(wordOptions));
        CREATE VIRTUAL TABLE temp.scratch_words USING fts5vocab(scratch, row);
        """

    let database: Database
    private let path: String?

    /// Without a path it lasts for one search.
    init(at path: String?) throws {
        let database = try Database(writing: path ?? ":memory:")
        try database.execute("PRAGMA busy_timeout = 20000; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")
        func isNew() throws -> Bool { try database.rows("PRAGMA user_version") == [[.integer(0)]] }
        if try isNew() { try database.transaction { if try isNew() { try database.execute(Self.schema) } } }
        try database.execute(Self.scratch)
        self.database = database
        self.path = path
    }

    /// Runs `body` while no other search changes the passages.
    func exclusively<Result>(_ body: () async throws -> Result) async throws -> Result {
        guard let path else { return try await body() }
        let lock = try OpenFile(path + Self.lockSuffix, flags: O_RDWR | O_CREAT, called: "the index's lock")
        defer { extendLifetime(lock) }
        while try !lock.tryLock() { try await Task.sleep(for: .milliseconds(10)) }
        return try await body()
    }

    /// Runs `body` on one state of the index, whatever other processes do meanwhile.
    func reading<Result>(_ body: () throws -> Result) throws -> Result {
        try database.execute("BEGIN")
        defer { try? database.execute("ROLLBACK") }
        return try body()
    }

    func count(of table: String) throws -> Int {
        try database.rows("SELECT count(*) FROM \(table)")[0][0].integer ?? 0
    }

    func passages(in file: String) throws -> [Int] {
        try database.rows("SELECT id FROM passages WHERE file = ? ORDER BY id", .text(file)).compactMap {
            $0[0].integer
        }
    }

    /// Those of these passages that are still there.
    func entries(_ ids: [Int]) throws -> [Entry] {
        let select = try database.prepare(
            """
            SELECT file, kind, line, page, headings, text, notes, digest
            FROM passages JOIN files ON name = file WHERE id = ?
            """)
        return try ids.compactMap { id in
            try select.rows([.integer(id)]).first.map { row in
                let passage = Passage(
                    kind: row[1].integer.flatMap(Passage.Kind.init) ?? .text, line: row[2].integer ?? 1,
                    page: row[3].integer, headings: (row[4].text ?? "").split(separator: "\n").map(String.init),
                    text: row[5].text ?? "")
                return Entry(
                    id: id, digest: row[7], file: row[0].text ?? "", passage: passage, notes: row[6].text ?? "")
            }
        }
    }

    /// The words of the last steps of the path, less its extension, and then the headings.
    static func title(of passage: Passage, in file: String) -> String {
        let path = Root.steps(of: file).suffix(3).joined(separator: "/")
        let dot = path.lastIndex { $0 == "." || $0 == "/" }.flatMap { path[$0] == "." ? $0 : nil }
        let words = path[..<(dot ?? path.endIndex)].split { !$0.isLetter && !$0.isNumber }
        return ([words.joined(separator: " ")] + passage.headings).joined(separator: ", ")
    }

    /// FNV-1a, which unlike `Hasher` is the same in every process.
    static func digest(of texts: String...) -> Int {
        var hash: UInt64 = 14_695_981_039_346_656_037
        for text in texts {
            for byte in text.utf8 { hash = (hash ^ UInt64(byte)) &* 1_099_511_628_211 }
            hash = (hash ^ 0xFF) &* 1_099_511_628_211
        }
        return Int(truncatingIfNeeded: hash)
    }
}
