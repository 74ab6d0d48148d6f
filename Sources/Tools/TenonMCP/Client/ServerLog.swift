import Synchronization
import TenonPlugins
import TenonSession

/// Passes on what a server says beside its results, without its credentials.
final class ServerLog: Sendable {
    private static let linesKept: Int = 3

    let name: String
    private let redactor: Redactor
    private let onEvent: @Sendable (Plugin.Event) -> Void
    private let recent = Mutex<[String]>([])

    init(name: String, redactor: Redactor, onEvent: @escaping @Sendable (Plugin.Event) -> Void) {
        self.name = name
        self.redactor = redactor
        self.onEvent = onEvent
    }

    func scrub(_ text: String) -> String { redactor.scrub(text) }

    func report(_ kind: Plugin.Event.Kind, _ text: String, fraction: Double? = nil) {
        let message = scrub(text)
        if kind == .printed { recent.withLock { $0 = ($0 + [String(message.prefix(300))]).suffix(Self.linesKept) } }
        onEvent(Plugin.Event(plugin: name, kind: kind, message: message, fraction: fraction))
    }

    /// The last lines printed since this was last asked, which most likely say why a server died.
    func takeLastWords() -> String? {
        recent.withLock { lines in
            defer { lines = [] }
            return lines.isEmpty ? nil : lines.joined(separator: " / ")
        }
    }

    /// Words a ``ServerFailure`` or an ``RPCError``, whose descriptions say what the server did.
    func sentence(about error: any Error) -> String {
        let text =
            error is ServerFailure || error is RPCError ? "The MCP server \(name) \(error)" : error.message
        return scrub(text.hasSuffix(".") ? text : text + ".")
    }
}

/// A way in which a server let a request down.
enum ServerFailure: Error, CustomStringConvertible {
    case ended(how: String)
    case timedOut(Duration)
    case misbehaved(how: String)
    /// It no longer knows the session, so it did not act on the request.
    case forgotSession
    /// It has too much work, or something in front of it has failed.
    case unavailable(status: Int)

    static let oversized: Self = .misbehaved(how: "sent a message of more than \(File.messageLimit >> 20) MB")

    /// Whether the server may have acted on the request.
    var leavesOutcomeOpen: Bool {
        switch self {
        case .forgotSession, .unavailable(429): false
        default: true
        }
    }

    var description: String {
        switch self {
        case .unavailable(let status):
            "\([429, 503].contains(status) ? "is busy" : "has failed"), and answered with status \(status). Try again later"
        case .ended(let how), .misbehaved(let how): how
        case .forgotSession: "has forgotten the session"
        case .timedOut(let limit): "did not answer within \(limit.seconds.fixed(1)) s"
        }
    }
}
