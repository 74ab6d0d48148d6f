import TenonJSON
public import TenonPlugins
import TenonSchema
public import TenonSession

/// An MCP server's tools, which a session uses like any others.
///
/// ```swift
/// let server = try await MCPClient(MCPServerConfiguration(commandLine: "python3 server.py"))
/// let session = LanguageModelSession(tools: server.tools)
/// ```
///
/// The server is not sandboxed: it runs with all of the user's rights. Whatever goes wrong in a call becomes a
/// `ToolFailure`, which the model reads, and a server that has died is started again by the next call.
public final class MCPClient: Sendable {
    /// The name that the configuration gave the server.
    public let name: String

    private let launcher: ServerLauncher
    private let listed: [ServerTool]

    /// Starts a server and lists its tools. One whose schema cannot be used is left out, with a warning.
    ///
    /// - Parameters:
    ///   - configuration: How to start the server.
    ///   - timeout: How long one call may take. The start may take a minute if that is longer.
    ///   - onEvent: Receives the server's log and progress, on any thread.
    public init(
        _ configuration: MCPServerConfiguration, timeout: Duration = .seconds(60),
        onEvent: @escaping @Sendable (Plugin.Event) -> Void = { _ in }
    ) async throws {
        let launcher = ServerLauncher(configuration, timeout: timeout, onEvent: onEvent)
        name = configuration.name
        self.launcher = launcher
        do {
            var names: Set<String> = []
            let connection = try await launcher.connection()
            let advice = launcher.log.scrub(connection.instructions)
            listed = try await connection.listTools().compactMap { definition in
                do throws(TenonError) {
                    let tool = try ServerTool(
                        JSONReader(definition, source: "The definition"), advice: advice, launcher: launcher)
                    guard names.insert(tool.name).inserted else {
                        throw TenonError(.invalidInput, "Its name is taken.")
                    }
                    return tool
                } catch {
                    launcher.log.report(.warning, "The tool \(definition["name"] ?? .null) is left out. \(error)")
                    return nil
                }
            }
        } catch {
            await launcher.close()
            try Task.checkCancellation()
            throw TenonError(
                .serverFailed,
                "\(launcher.log.sentence(about: error)) Check that this starts an MCP server: \(launcher.log.scrub(configuration.commandLine))"
            )
        }
    }

    /// The server's tools as they were at its start. Each counts as changing things unless it is marked read-only.
    public var tools: [any Tool] { listed }

    /// Stops the server and waits for it to go. A later call starts it again.
    ///
    /// It also stops once the client and its tools are gone.
    public func close() async { await launcher.close() }
}

extension TenonError.Code {
    /// An MCP server did not start, or did not list its tools.
    public static let serverFailed: Self = Self(rawValue: "mcp_server_failed")
}
