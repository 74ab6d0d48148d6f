public import TenonSession

/// Passes the baton: it sets the session's `baton`, so that another profile finishes the same response.
///
/// ```swift
/// @SessionProperty(\.baton) var baton
/// var body: some DynamicProfile {
///     if baton == "editor" {
///         Profile { Instructions("You shorten drafts.") }
///     } else {
///         Profile { HandOverTool(to: "editor", description: "Hands over to an editor, who shortens drafts.") }
///     }
/// }
/// ```
public struct HandOverTool: Tool {
    /// There are none, since the next profile sees the whole conversation.
    @Generable public struct Arguments: Sendable {}

    /// The name by which the model calls it: `hand_over_to_` and the recipient, unless another was given.
    public let name: String
    /// When to hand over.
    public let description: String
    /// True, since it changes nothing outside the conversation.
    public let onlyReads: Bool = true

    private let recipient: String
    @SessionProperty(\.baton) private var baton: String?

    /// Creates a tool that sets the baton to `recipient`.
    public init(to recipient: String, name: String? = nil, description: String) {
        self.recipient = recipient
        self.name = name ?? "hand_over_to_\(recipient)"
        self.description = description
    }

    /// Sets the baton.
    public func call(arguments: Arguments) async throws -> String {
        baton = recipient
        return "Handed over to \(recipient), who now deals with the request."
    }
}

extension SessionPropertyValues {
    /// Who was last handed the conversation by a ``HandOverTool``, if anyone. It lasts until it is set again.
    public var baton: String? {
        get { self[BatonKey.self] }
        set { self[BatonKey.self] = newValue }
    }
}

private enum BatonKey: SessionPropertyKey {
    static let name: String = "baton"
    static let defaultValue: String? = nil
}
