import Synchronization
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
/// A server that is started runs with all of the user's rights. Whatever goes wrong in a call becomes a
/// `ToolFailure`, which the model reads, and a server that has died is started again by the next call.
public final class MCPClient: Sendable {
    /// The name that the configuration gave the server.
    public let name: String

    private let launcher: ServerLauncher
    private let listed = Mutex<[ServerTool]>([])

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
            try await listTools(allowedBy: configuration)
            launcher.catalog.whenChanged { [weak self] in try? await self?.listTools(allowedBy: configuration) }
        } catch {
            await launcher.close()
            try Task.checkCancellation()
            throw TenonError(
                .serverFailed,
                "\(launcher.log.sentence(about: error)) Check that this \(configuration.url == nil ? "starts" : "is") an MCP server: \(launcher.log.scrub(configuration.commandLine).hidingCredentials)"
            )
        }
    }

    /// The server's tools as it last listed them. Each counts as changing things unless it is marked read-only.
    public var tools: [any Tool] { listed.withLock { $0 } }

    /// Stops the server and waits for it to go. A later call starts it again.
    ///
    /// It also stops once the client and its tools are gone.
    public func close() async { await launcher.close() }

    private func listTools(allowedBy configuration: MCPServerConfiguration) async throws {
        var names: Set<String> = []
        let connection = try await launcher.connection()
        let advice = launcher.log.scrub(connection.instructions)
        let definitions = try await connection.listTools()
        let offered = definitions.compactMap { $0["name"]?.string }
        // A slip of case or a stray space must not leave a tool on offer.
        func plain(_ name: String) -> String { name.lowercased().filter { $0.isLetter || $0.isNumber } }
        let excluded = configuration.excludedTools.flatMap { entry in
            offered.contains(entry) ? [entry] : offered.filter { plain($0) == plain(entry) }
        }
        for entry in configuration.excludedTools + (configuration.includedTools ?? []) where !offered.contains(entry) {
            launcher.log.report(
                .warning,
                "Its settings name the tool '\(entry)', which it does not have.\(entry.suggestion(from: offered))")
        }
        let tools = definitions.compactMap { definition -> ServerTool? in
            let name = definition["name"]?.string ?? ""
            guard configuration.includedTools?.contains(name) != false, !excluded.contains(name)
            else { return nil }
            do throws(TenonError) {
                guard names.insert(name).inserted else { throw TenonError(.invalidInput, "Its name is taken.") }
                return try ServerTool(
                    JSONReader(definition, source: "The definition"), advice: advice, launcher: launcher)
            } catch {
                launcher.log.report(.warning, "The tool \(definition["name"] ?? .null) is left out. \(error)")
                return nil
            }
        }
        listed.withLock { $0 = tools }
    }
}

extension TenonError.Code {
    /// An MCP server did not start, or did not list its tools.
    public static let serverFailed: Self = Self(rawValue: "mcp_server_failed")
}
