import TenonJSON

/// A value that the user gives a plugin with `--config PLUGIN.KEY=VALUE`.
public struct PluginSetting: Sendable {
    let key: String
    let json: JSON

    /// Declares a setting.
    ///
    /// - Parameters:
    ///   - key: The setting's name.
    ///   - description: What it means, for the user.
    ///   - defaultValue: Its value when none is given. Without one, the user must give it.
    ///   - example: The value that `tenon test` uses when none is given.
    public init(_ key: String, description: String, default defaultValue: String? = nil, example: String? = nil) {
        self.key = key
        json = [
            "description": .string(description), "default": defaultValue.map(JSON.string),
            "example": example.map(JSON.string),
        ]
    }
}
