import Glibc
import PluginDocuments
import PluginSQL
import TenonSDK

extension Index {
    /// Why a file is not searched.
    enum Gap: Int {
        /// It is an image or the like, which nobody expects to be.
        case binary = 1
        /// It is damaged, too large, or in a format that cannot be read.
        case unreadable
    }

    /// A file that has been read, and waits to be stored.
    private struct Reading {
        let name: String
        let size: Int
        /// Its stamp's time, or 0 if it has to be read again next time.
        var changed: Int
        var passages: [Passage] = []
        var notes: [String] = []
        var gap: Gap?
    }

    /// How many bytes of files go into one transaction.
    private static let batchSize: Int = 8 << 20

    /// Drops what is gone or changed, and reads files in order until the deadline. Returns how many were not reached.
    func update(from files: [Root.Item], until deadline: ContinuousClock.Instant) async throws -> Int {
        var stale: [String: [Value]] = [:]
        for row in try database.rows("SELECT name, size, changed FROM files") { stale[row[0].text ?? ""] = row }
        let wanted: [(file: Root.Item, stamp: Root.Item.Stamp)] = files.compactMap { file in
            // One that cannot be reached, as when its name is not UTF-8, fails when it is read and is named for it.
            let stamp = file.stamp ?? Root.Item.Stamp(stat())
            guard stale[file.name]?[1...] == [.integer(stamp.size), .integer(stamp.changed)] else {
                return (file, stamp)
            }
            stale[file.name] = nil
            return nil
        }
        guard !wanted.isEmpty || !stale.isEmpty else { return 0 }

        var (batch, bytes, done) = ([Reading](), 0, 0)
        var outdated = stale.values.compactMap { $0[0].text }
        func store() throws {
            try database.transaction {
                try remove(outdated + batch.map(\.name))
                try insert(batch)
            }
            (batch, bytes, outdated) = ([], 0, [])
        }
        for (file, stamp) in wanted where done == 0 || .now < deadline {
            batch.append(try await Self.read(file, stamp: stamp))
            (bytes, done) = (bytes + (batch.last?.gap == nil ? stamp.size : 0), done + 1)
            guard bytes >= Self.batchSize || batch.count >= 1_000 else { continue }
            try store()
            PluginHost.progress(Double(done) / Double(wanted.count), "Reading the files")
        }
        try store()
        if !stale.isEmpty, done == wanted.count {
            try database.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)")
        }
        return wanted.count - done
    }

    /// The names of the files that are not searched for this reason.
    func files(with gap: Gap) throws -> [String] {
        try database.rows("SELECT name FROM files WHERE gap = ?", .integer(gap.rawValue)).compactMap { $0[0].text }
    }

    private static func read(_ file: Root.Item, stamp: Root.Item.Stamp) async throws -> Reading {
        try Task.checkCancellation()
        // A file system's clock is coarse, so a file that has just changed can change again and keep its stamp.
        let isSettled = abs(time(nil) - stamp.changed / 1_000_000_000) > 2
        var reading = Reading(name: file.name, size: stamp.size, changed: isSettled ? stamp.changed : 0)
        let start: ContinuousClock.Instant = .now
        do {
            if try file.isBinary() {
                (reading.gap, reading.passages) = (.binary, [Passage(kind: .failure, text: "It is not a text file.")])
                return reading
            }
            switch try await file.content() {
            case .text(let document): (reading.passages, reading.notes) = (Passage.all(in: document), document.notes)
            case .cards(let cards): reading.passages = try await passages(of: cards, in: file)
            }
            if reading.passages.isEmpty { reading.passages = [Passage(kind: .failure, text: "It is empty.")] }
        } catch {
            try Task.checkCancellation()
            (reading.gap, reading.passages) = (.unreadable, [Passage(kind: .failure, text: "\(error)")])
            // A PDF that fails at once may only lack the program that reads it.
            if file.suffix == "pdf", .now - start < .milliseconds(10) { reading.changed = 0 }
        }
        return reading
    }

    /// Each card is found by its table's cells too, which in a workbook stand under their sheet's name.
    private static func passages(of cards: [String], in file: Root.Item) async throws -> [Passage] {
        let sheets = try await file.document().lines.split { $0.headingLevel != nil }
        return cards.enumerated().map { index, card in
            let rows = sheets.count == cards.count ? Array(sheets[index]) : Array(sheets.joined())
            return Passage(kind: .card, text: card, hiddenText: rows.map(\.text).joined(separator: "\n"))
        }
    }

    private func remove(_ names: [String]) throws {
        let own = "SELECT id FROM passages WHERE file = ?"
        let isKnown = try database.prepare("SELECT 1 FROM files WHERE name = ?")
        let statements = try [
            """
            INSERT INTO words(words, rowid, title, body)
            SELECT 'delete', id, title, coalesce(words, text) FROM passages WHERE file = ? ORDER BY id
            """,
            "DELETE FROM means WHERE passage IN (\(own))", "DELETE FROM pending WHERE passage IN (\(own))",
            "DELETE FROM passages WHERE file = ?", "DELETE FROM files WHERE name = ?",
        ].map(database.prepare)
        for name in names where try !isKnown.rows([.text(name)]).isEmpty {
            for statement in statements { try statement.run(.text(name)) }
        }
    }

    private func insert(_ readings: [Reading]) throws {
        let addFile = try database.prepare("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)")
        let addPassage = try database.prepare("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        let addPending = try database.prepare("INSERT INTO pending VALUES (?, ?, ?, ?)")
        var first: Int?
        for file in readings {
            try addFile.run(
                .text(file.name), .integer(file.size), .integer(file.changed),
                .text(file.notes.joined(separator: "\n")),
                file.gap.map { .integer($0.rawValue) } ?? .null)
            var (headings, title): ([String]?, String) = (nil, "")
            for passage in file.passages {
                if passage.headings != headings {
                    (headings, title) = (passage.headings, Self.title(of: passage, in: file.name))
                }
                let digest = Value.integer(Self.digest(of: title, passage.text))
                let body =
                    passage.kind == .failure ? "" : passage.hiddenText.map { "\(passage.text)\n\($0)" } ?? passage.text
                let words = body.asWords
                try addPassage.run(
                    .text(file.name), digest, .integer(passage.kind.rawValue), .integer(passage.line),
                    passage.page.map(Value.integer) ?? .null, .text(passage.headings.joined(separator: "\n")),
                    .text(title.asWords), .text(passage.text),
                    words.utf8.elementsEqual(passage.text.utf8) ? .null : .text(words))
                let id = database.lastRowID
                first = first ?? id
                guard passage.kind != .failure else { continue }
                try addPending.run(.integer(id), digest, .integer(passage.text.utf8.count), .integer(file.size))
            }
        }
        // One statement for all, since FTS5 writes out what it has gathered whenever another may have to be undone.
        _ = try database.rows(
            "INSERT INTO words(rowid, title, body) SELECT id, title, coalesce(words, text) FROM passages WHERE id >= ?",
            .integer(first ?? .max))
        try adoptVectors(where: "passage >= ?", .integer(first ?? .max))
    }
}

extension Root.Item {
    /// Whether its first bytes show that it is no text, and its name promises no document. The rest is left unread.
    fileprivate func isBinary() throws -> Bool {
        try requireFile()
        guard Format(extension: suffix) == .text else { return false }
        let start = try OpenFile(path, flags: O_RDONLY, called: name).bytes(first: 8192)
        if case .unreadable = Format(of: start, extension: suffix) { return true }
        return false
    }
}
