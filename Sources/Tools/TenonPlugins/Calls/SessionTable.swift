import TenonSDK

/// A plugin's sessions, by the model session that each serves.
struct SessionTable {
    /// Nil stands for calls outside any session, and for all calls when sessions are pooled.
    typealias Key = ObjectIdentifier?

    private(set) var build: PluginBuild
    private var sessions: [Key: PluginSession] = [:]
    private var turns: [Key: Int] = [:]
    /// The run that was started on loading, which the first session takes.
    private var spare: PluginSession?

    init(build: PluginBuild, connection: PluginConnection) {
        self.build = build
        spare = PluginSession(of: build, connection: connection)
    }

    var all: [PluginSession] { Array(sessions.values) + [spare].compactMap(\.self) }

    /// Whether a call may find a rebuilt plugin: it starts a turn, or would start a worker anyway.
    mutating func isBetweenTurns(_ key: Key, turn: Int?) -> Bool {
        let isNewTurn = turn.map { turns.updateValue($0, forKey: key) != $0 } ?? false
        return isNewTurn || sessions[key]?.connection == nil
    }

    /// The session for a key, and whether this is the first time that the key was seen.
    mutating func session(for key: Key) -> (session: PluginSession, isNew: Bool) {
        let existing: PluginSession? = sessions[key]
        if let existing, existing.build === build { return (existing, false) }
        let session: PluginSession =
            existing == nil
            ? spare.take() ?? PluginSession(of: build) : PluginSession(of: build, hasLostState: true)
        sessions[key] = session
        return (session, existing == nil)
    }

    /// Calls that are running finish on the old build. Each session moves to the new one at its next call.
    mutating func replace(with build: PluginBuild, connection: PluginConnection) {
        self.build = build
        spare = PluginSession(of: build, connection: connection)
    }

    mutating func remove(_ key: Key) {
        sessions[key] = nil
        turns[key] = nil
    }
}
