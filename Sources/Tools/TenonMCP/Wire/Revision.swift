import TenonJSON
import TenonSupport

/// The revisions of the protocol that Tenon speaks, in both directions.
enum Revision {
    /// Has no handshake: each request names its version in `_meta`.
    static let stateless: String = "2026-07-28"
    /// These begin with `initialize`. The newest is first.
    static let handshaking: [String] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
    static let all: [String] = [stateless] + handshaking

    /// How Tenon introduces itself.
    static let implementation: JSON = ["name": "tenon", "version": .string(tenonVersion)]
}

/// The members of `_meta` that the protocol defines.
enum MetaKey {
    static let version: String = "io.modelcontextprotocol/protocolVersion"
    static let clientCapabilities: String = "io.modelcontextprotocol/clientCapabilities"
    static let clientInfo: String = "io.modelcontextprotocol/clientInfo"
    static let serverInfo: String = "io.modelcontextprotocol/serverInfo"
    static let subscription: String = "io.modelcontextprotocol/subscriptionId"
    static let progressToken: String = "progressToken"
}
