import Foundation
import Synchronization
import TenonJSON
package import TenonSession
package import TenonSupport

/// What recent turns changed and how to revert it, whether or not their conversations are saved.
package final class UndoHistory: Sendable {
    /// One turn that changed something.
    package struct Turn: Sendable {
        package let id: String
        /// The start of its prompt.
        package let title: String
        /// The tools that made the changes, and where they ran.
        package let agent: SavedAgent
        package var changes: [ToolChange]
        /// When it last changed something, in seconds since 1970.
        fileprivate let time: Double
        /// Whether the user has been told that the rest of it stays.
        fileprivate var isClosed: Bool = false

        package var canUndo: Bool { changes.contains(where: \.canUndo) }

        fileprivate var hasEffect: Bool { canUndo || changes.contains(where: \.isLasting) }
    }

    fileprivate static let formatVersion: Int = 1
    private static let longestAge: TimeInterval = 30 * 86_400
    private static let mostTurns: Int = 500

    /// A file for each turn, named for its working directory and its identifier.
    private let folder: URL?
    private let unsaved = Mutex<[String: Turn]>([:])

    /// Without a home, it lasts as long as the process and leaves nothing on disk.
    package init(home: Home?) { folder = home?.data.appending(path: "undo") }

    /// The latest turn in a working directory that has something left to revert, or to tell of.
    package func latest(in directory: String) throws -> Turn? {
        try latest { $0.hasPrefix(Self.key(directory)) }
    }

    /// The same among a conversation's turns.
    package func latest(of file: SessionFile) throws -> Turn? {
        try latest(named: Self.matcher(for: file))
    }

    /// Deletes what is kept of a conversation's turns.
    package func forget(_ file: SessionFile) throws {
        // A damaged conversation can be deleted too, and its turns expire by themselves.
        guard let isOfFile = try? Self.matcher(for: file) else { return }
        for url in files(named: isOfFile) { try FileManager.default.removeItem(at: url) }
    }

    /// Leaves what remains of a turn as it is, so that the one before becomes the latest.
    package func close(_ turn: Turn) throws {
        var turn = turn
        turn.isClosed = true
        try save(turn)
    }

    func turn(_ id: String) throws -> Turn? {
        try unsaved.withLock { $0[id] } ?? turns { $0.hasSuffix(Self.key(id)) }.max { $0.time < $1.time }
    }

    func save(_ turn: Turn) throws {
        guard let folder else { return unsaved.withLock { $0[turn.id] = turn } }
        let url = folder.appending(path: "\(Self.key(turn.agent.folder))-\(Self.key(turn.id)).json")
        guard turn.hasEffect else {
            if url.exists { try FileManager.default.removeItem(at: url) }
            return
        }
        if !url.exists {
            try File.createFolder(folder, permissions: 0o700)
            removeOldTurns(from: folder)
        }
        try File.replace(url, permissions: 0o600, with: turn.json.text() + "\n")
    }

    private static func key(_ text: String) -> String { String(SHA256.hexDigest(of: text.utf8).prefix(16)) }

    private static func matcher(for file: SessionFile) throws -> (String) -> Bool {
        let keys = Set(try file.turnIDs().map(key))
        return { keys.contains(String($0.drop { $0 != "-" }.dropFirst())) }
    }

    private func files(named matches: (String) -> Bool) -> [URL] {
        (folder?.children ?? []).filter {
            $0.pathExtension == "json" && matches($0.deletingPathExtension().lastPathComponent)
        }
    }

    private func latest(named matches: (String) -> Bool) throws -> Turn? {
        try turns(named: matches).filter { !$0.isClosed }.max { $0.time < $1.time }
    }

    private func turns(named matches: (String) -> Bool) throws -> [Turn] {
        try files(named: matches).map { url in
            let document = try TextFile(url, limit: 1 << 30).json(maximumDepth: JSON.maximumStoredDepth)
            return try Turn(reading: JSONReader(document, source: url.path))
        }
    }

    private func removeOldTurns(from folder: URL) {
        let files = folder.children.map { url in
            (
                url: url,
                date: (try? FileManager.default.attributesOfItem(atPath: url.path))?[.modificationDate] as? Date ?? .now
            )
        }
        for (rank, file) in files.sorted(by: { $0.date > $1.date }).enumerated()
        where rank + 1 >= Self.mostTurns || Date.now.timeIntervalSince(file.date) > Self.longestAge {
            try? FileManager.default.removeItem(at: file.url)
        }
    }
}

extension UndoHistory.Turn {
    init(_ state: TurnState, by agent: SavedAgent) {
        self.init(
            id: state.prompt.id, title: state.prompt.segments.text.excerpt(80), agent: agent, changes: state.changes,
            time: Date.now.timeIntervalSince1970)
    }

    fileprivate init(reading document: JSONReader) throws {
        guard try document.required("version").integer() <= UndoHistory.formatVersion else {
            throw document.fault("was written by a later release. Update Tenon.")
        }
        self.init(
            id: try document.required("turn").string(), title: try document.required("title").string(),
            agent: try SavedAgent(reading: document.required("agent")),
            changes: try document.list("changes").map(ToolChange.init(reading:)),
            time: try document.required("time").double(), isClosed: try document.flag("closed"))
    }

    fileprivate var json: JSON {
        [
            "version": JSON(UndoHistory.formatVersion), "turn": .string(id), "title": .string(title),
            "time": JSON(time),
            "agent": agent.json ?? ["folder": .string(agent.folder), "flags": [:]],
            "changes": .array(changes.map(\.json)), "closed": .bool(isClosed),
        ]
    }
}
