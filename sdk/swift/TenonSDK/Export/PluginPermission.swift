import TenonJSON

/// Something outside the sandbox that a plugin needs. In a path, `{key}` stands for the value of a setting.
public struct PluginPermission: Sendable {
    fileprivate var read: String?
    fileprivate var write: String?
    fileprivate var network: Bool = false

    /// Reading a file, or all beneath a folder.
    public static func read(_ path: String) -> Self { Self(read: path) }

    /// Reading and changing a file, or all beneath a folder.
    public static func write(_ path: String) -> Self { Self(write: path) }

    /// Using the network.
    public static let network: Self = Self(network: true)
}

extension [PluginPermission] {
    var json: JSON {
        [
            "read": .array(compactMap(\.read).map(JSON.string)), "write": .array(compactMap(\.write).map(JSON.string)),
            "network": .bool(contains(where: \.network)),
        ]
    }
}
