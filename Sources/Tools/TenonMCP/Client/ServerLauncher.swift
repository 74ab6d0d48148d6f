import TenonPlugins

/// Keeps one server running: it starts the server when it is first needed, and again after it has gone.
actor ServerLauncher {
    let timeout: Duration
    let log: ServerLog
    let catalog = ToolCatalog()
    private let configuration: MCPServerConfiguration
    private var current: Task<ServerConnection, any Error>?

    init(
        _ configuration: MCPServerConfiguration, timeout: Duration, onEvent: @escaping @Sendable (Plugin.Event) -> Void
    ) {
        self.configuration = configuration
        self.timeout = timeout
        log = ServerLog(name: configuration.name, redactor: configuration.redactor, onEvent: onEvent)
    }

    /// A connection that is ready for calls. Callers that come together share one start.
    func connection() async throws -> ServerConnection {
        if let earlier = current {
            if let connection = try? await earlier.value, connection.isAlive { return connection }
            if current == earlier { current = nil }
        }
        if let current { return try await current.value }
        let start = Task { [configuration, timeout, log, catalog] in
            try await ServerConnection.open(configuration, timeout: max(timeout, .seconds(60))) {
                Inbox(log: log, onNewTools: catalog.refresh)
            }
        }
        current = start
        return try await withTaskCancellationHandler {
            try await start.value
        } onCancel: {
            start.cancel()
        }
    }

    func close() async {
        let last: Task<ServerConnection, any Error>? = current.take()
        last?.cancel()
        await (try? last?.value)?.close()
    }
}
