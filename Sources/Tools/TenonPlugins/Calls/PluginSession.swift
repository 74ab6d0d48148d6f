import Synchronization
import TenonJSON
import TenonSDK
import TenonSupport

/// A plugin's state for one session. It queues calls, and replaces a worker that has gone.
final class PluginSession: Sendable {
    private struct State {
        var connection: PluginConnection?
        /// Whether the next result must say that the plugin started again.
        var hasLostState: Bool
    }

    /// Each call of a plugin that blocks takes a thread.
    private static let maximumConcurrentCalls: Int = 64

    let build: PluginBuild
    private let state: Mutex<State>
    private let calls: CallGate
    private let restarts = CallGate(capacity: 1)
    private let ownServices = HostServices()

    /// `connection` is one that is already open. Without one, the first call starts the plugin.
    init(of build: PluginBuild, connection: PluginConnection? = nil, hasLostState: Bool = false) {
        self.build = build
        state = Mutex(State(connection: connection, hasLostState: hasLostState))
        calls = CallGate(capacity: build.manifest.isConcurrent ? Self.maximumConcurrentCalls : 1)
    }

    deinit {
        if let connection = state.withLock({ $0.connection }) { Task.detached { try? await connection.close() } }
    }

    /// The plugin's current run, unless it has none or that has ended.
    var connection: PluginConnection? { state.withLock { $0.connection }.flatMap { $0.hasEnded ? nil : $0 } }

    /// Makes one attempt at a call. Whatever goes wrong with the plugin is thrown as a `ToolFailure`.
    func call(_ tool: String, arguments: JSON, request: ToolEnvironment.Request?) async throws -> Prompt {
        let services = services(passingOnTo: request)
        let (completion, connection) = try await send(
            tool, arguments, services: services, ifInterrupted: ToolFailure.unknownOutcome)
        // Taken only now, since a call that is cancelled or times out has no output to carry it.
        let notice: [MessagePart] =
            state.withLock { $0.connection === connection && exchange(&$0.hasLostState, with: false) }
            ? [.text("Note: the \(build.manifest.name) plugin was restarted, and its earlier state was lost.")] : []
        guard completion.succeeded else {
            throw ToolFailure(
                (notice + [.text(completion.body.isEmpty ? "\(tool) failed." : explained(completion.body))]).text)
        }
        let structure: JSON? = completion.isJSON ? try? JSON(parsing: completion.body) : nil
        let part =
            structure.map {
                $0.string.map(MessagePart.text) ?? .structure(GeneratedContent(exactly: $0), typeName: tool)
            }
            ?? .text(completion.body)
        return Prompt(parts: notice + [part] + services.images)
    }

    /// Makes one attempt at a tool's preview or undo, and throws a `ToolFailure` unless it succeeds.
    func perform(_ action: ToolAction, of tool: String, with input: JSON, request: ToolEnvironment.Request?)
        async throws -> Completion
    {
        let (completion, _) = try await send(
            action.name(for: tool), input, services: services(passingOnTo: request),
            ifInterrupted: action == .preview ? "The call was not made." : ToolFailure.unknownOutcome)
        guard completion.succeeded else {
            throw ToolFailure(completion.body.isEmpty ? "The \(action) of \(tool) failed." : explained(completion.body))
        }
        return completion
    }

    func close() async { try? await state.withLock { $0.connection.take() }?.close() }

    /// A plugin cannot tell the sandbox's refusal from the file system's, so the host adds what it knows.
    private func explained(_ error: String) -> String {
        guard build.options.isolation == .sandboxed, error.contains(/[Pp]ermission|EACCES/),
            let caveat = build.grant.permissions.caveatOnFiles
        else { return error }
        return "\(error)\n\(caveat)"
    }

    private func services(passingOnTo request: ToolEnvironment.Request?) -> PluginServices {
        PluginServices(
            manifest: build.manifest, grant: build.grant, permissions: build.grant.permissions, options: build.options,
            session: request ?? ownServices.serve)
    }

    private func send(_ name: String, _ input: JSON, services: PluginServices, ifInterrupted outcome: String)
        async throws -> (Completion, PluginConnection)
    {
        try await calls.enter()
        defer { calls.leave() }
        let connection = try await liveConnection()
        do {
            return (try await connection.call(name, arguments: input.text(), request: services.serve), connection)
        } catch let interruption as PluginConnection.Interruption {
            throw ToolFailure("The \(build.manifest.name) plugin \(interruption.cause). \(outcome)")
        }
    }

    private func liveConnection() async throws -> PluginConnection {
        // A sandbox knows a file by its identity, which an editor changes when it saves.
        if let stale = connection, stale.hasLostFiles { try? await stale.close() }
        if let connection { return connection }
        try await restarts.enter()
        defer { restarts.leave() }
        if let connection { return connection }
        do {
            let fresh = try await build.connect()
            state.withLock { $0 = State(connection: fresh, hasLostState: $0.hasLostState || $0.connection != nil) }
            return fresh
        } catch let error as TenonError {
            throw ToolFailure("\(error.message) The call was not made.")
        }
    }
}
