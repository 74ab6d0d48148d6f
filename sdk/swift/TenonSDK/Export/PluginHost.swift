import TenonJSON

/// What the host offers a plugin's tools, from their task and its children.
///
/// Outside a plugin's session there are no settings, messages go nowhere and requests fail.
public enum PluginHost {
    /// How much a log message matters.
    public enum LogLevel: Int32, Sendable {
        /// Of use to the plugin's author.
        case debug
        /// Ordinary news.
        case info
        /// Something that the user may want to fix.
        case warning
        /// Something that went wrong.
        case error
    }

    /// The value of a setting that the plugin declares.
    public static func setting(_ key: String) -> String? { HostLink.current?.settings["config"]?[key]?.string }

    /// The value of a secret that the plugin declares.
    public static func secret(_ name: String) -> String? { HostLink.current?.settings["secrets"]?[name]?.string }

    /// Records a message for the user. The model never sees it.
    public static func log(_ message: String, level: LogLevel = .info) {
        HostLink.current?.log(message, level: level.rawValue)
    }

    /// Reports how far the call has come, from 0 to 1, or `nil` if that is not known.
    public static func progress(_ fraction: Double?, _ message: String = "") {
        HostLink.current?.reportProgress(fraction ?? -1, message)
    }

    /// Identifies the running call, and stays the same if it is run again. Use it as an idempotency key.
    public static var callID: String {
        get async throws { try await String(request("call.id", GeneratedContent(exactly: [:]))) }
    }

    /// Puts a question to a child session, which has the caller's model and sees nothing of its conversation.
    ///
    /// Throws ``ToolFailure`` if the answer was cut off.
    public static func ask(_ prompt: String, instructions: String? = nil) async throws -> String {
        let parameters: JSON = ["prompt": .string(prompt), "instructions": instructions.map(JSON.string)]
        return try await String(request("session.ask", GeneratedContent(exactly: parameters)))
    }

    /// Asks the host for a service by name, and throws ``ToolFailure`` if it is refused.
    public static func request(_ method: String, _ parameters: GeneratedContent) async throws -> GeneratedContent {
        guard let environment = ToolEnvironment.current else {
            throw ToolFailure("\(method) is only available during a call in a session.")
        }
        return GeneratedContent(exactly: try await environment.request(method, parameters.json))
    }
}
