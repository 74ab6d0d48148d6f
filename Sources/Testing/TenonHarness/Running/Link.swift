import TenonJSON
import TenonMCP
import TenonPlugins
import TenonSDK

/// One running process of a subject. Its operations throw a ``PluginConnection/Interruption`` if that fails them.
protocol Link: Sendable {
    var hasEnded: Bool { get }
    var processID: Int32? { get }
    var slips: ServerRun.Slips { get }

    func open(_ manifest: Manifest, grant: Grant) async throws
    func call(_ tool: String, with input: JSON, serving request: @escaping ToolEnvironment.Request) async throws
        -> Completion
    func close() async throws
}

extension PluginConnection: Link {
    /// A plugin's are reported as faults, in whichever check they happen.
    var slips: ServerRun.Slips { ServerRun.Slips() }

    func call(_ tool: String, with input: JSON, serving request: @escaping ToolEnvironment.Request) async throws
        -> Completion
    {
        try await call(tool, arguments: input.text(), request: request)
    }
}

extension ServerRun: Link {
    /// A server's process is its session.
    func open(_ manifest: Manifest, grant: Grant) {}

    func call(_ tool: String, with input: JSON, serving request: @escaping ToolEnvironment.Request) async throws
        -> Completion
    {
        try await call(tool, arguments: input)
    }
}
